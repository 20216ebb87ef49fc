"""Which answers a contract that draws its own sample may see.

Answers that nobody asked for may lean to errors, as appeals do. So each stays hidden until a contract wants its item.
It then becomes a free request, and is shown at the pace at which people answer the rest of that batch.
"""

from collections.abc import Mapping
from typing import NamedTuple

from labelcert.engine.grouping import by
from labelcert.engine.keys import random_number
from labelcert.engine.ledgers import Request


class Visibility(NamedTuple):
    visible: set[str]
    awaited: set[str]
    """The open requests of batches that people have begun."""


def visibility_of(requests: list[Request], responses: Mapping[str, int]) -> Visibility:
    """A new batch that needs answers changes neither set, so a build that follows at once sees the same."""
    found = Visibility(set(), set())
    for batch in by(requests, "batch_number").values():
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
    return found
