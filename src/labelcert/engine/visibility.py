"""Which answers a contract that draws its own sample may see.

Answers that nobody asked for may lean to errors, as appeals do. So each stays hidden until a contract wants its item.
It then becomes a free request, and is shown at the pace at which people answer the rest of that batch.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from labelcert.engine.grouping import by
from labelcert.engine.keys import random_number
from labelcert.engine.ledgers import Request
from labelcert.engine.pools import ERASED
from labelcert.stats.missing import written_off


@dataclass(frozen=True)
class Visibility:
    visible: set[str] = field(default_factory=set)
    awaited: set[str] = field(default_factory=set)
    """The open requests of batches that people have begun."""
    batches: list[dict[str, float]] = field(default_factory=list)
    """Oldest first. Each has the load of every item's first answer, or infinity."""

    @classmethod
    def joined(cls, periods: Sequence["Visibility"]) -> "Visibility":
        return cls(
            set().union(*(each.visible for each in periods)),
            set().union(*(each.awaited for each in periods)),
            [batch for each in periods for batch in each.batches],
        )

    def since(self, load: int) -> "Visibility":
        """Without the batches that were begun by then, under an order that is no longer in use."""
        return replace(self, batches=[batch for batch in self.batches if min(batch.values()) > load])

    def missing(self, share: float, among: set[str]) -> set[str]:
        """Of the requests for some items, those that are written off where `share` may be. An erased item never is."""
        asked = [
            (number, *each) for number, batch in enumerate(self.batches) for each in batch.items() if each[0] in among
        ]
        if not asked:
            return set()
        batch, items, load = zip(*asked, strict=True)
        is_missing = written_off(np.unique(batch, return_inverse=True)[1], np.array(load), share)
        return {item for item in compress(items, is_missing) if not item.startswith(ERASED)}


def visibility_of(
    requests: list[Request], responses: Mapping[str, int], loads: Mapping[tuple[str, str], int]
) -> Visibility:
    """Of one period. A new batch that needs answers changes nothing, so a build that follows at once sees the same."""
    found = Visibility()
    for _, batch in sorted(by(requests, "batch_number").items()):
        free = [request.item_id for request in batch if request.is_free]
        paid = {request.item_id: request for request in batch if not request.is_free}
        waiting = {
            item for item, own in paid.items() if responses.get(item, 0) < own.answers_wanted - own.extra_answers
        }
        answered = len(paid) - len(waiting)
        if waiting:
            free = sorted(free, key=lambda item: random_number("queue", item))[: len(free) * answered // len(paid)]
        found.visible.update(free, (item for item in paid if item not in waiting or not paid[item].answers_before))
        found.awaited.update(waiting if answered else ())
        if paid:
            found.batches.append({item: loads.get((own.task, item), math.inf) for item, own in paid.items()})
    return found
