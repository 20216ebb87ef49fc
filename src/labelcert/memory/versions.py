"""Each version's agreement with whatever answers exist: `labelcert_versions`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from labelcert.engine.grouping import by
from labelcert.engine.records import HumanLabel
from labelcert.memory.answers import Spellings
from labelcert.memory.predictions import Origin, Predictions

CAVEAT = "Not certified. A version may have been tuned on these answers, and a comparison asks for hard items."


class VersionAgreement(NamedTuple):
    task: str
    period: str
    source: str
    model_version: str | None
    prompt_version: str | None
    items: int
    answered_items: int
    agreements: int
    agreement: float | None
    is_current: bool


def version_agreements(
    predictions: Predictions, labels: list[HumanLabel], spellings: Spellings, earlier: Sequence[VersionAgreement]
) -> Iterator[VersionAgreement]:
    """`earlier` are an earlier build's rows. Those of the versions that have gone stay."""
    in_turn = sorted(labels, key=lambda each: (each.annotators_per_item, each.reading))
    number_of = predictions.ids.number_of
    people = {
        task: {number_of[each.item_id]: each.label_key for each in own if each.item_id in number_of}
        for task, own in by(in_turn, "task").items()
    }
    for origin, part in sorted(predictions.parts.items()):
        said = people.get(origin.task, {})
        own = part.take(np.isin(part.item, list(said)))
        pairs = zip(own.item.tolist(), own.label.array(), strict=True)
        agreements = len({item for item, label in pairs if spellings[origin.task, label].label_key == said[item]})
        answered = len(np.unique(own.item))
        yield VersionAgreement(
            *origin[:3],
            origin.model_version or None,
            origin.prompt_version or None,
            len(part.item),
            answered,
            agreements,
            agreements / answered if answered else None,
            is_current=True,
        )
    for row in earlier:
        if Origin(*row[:3], row.model_version or "", row.prompt_version or "") not in predictions.parts:
            yield row._replace(is_current=False)
