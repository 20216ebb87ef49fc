"""What the helpers say of a new part's items: the macro `_with_votes`."""

import json

import numpy as np

from labelcert.engine.planned_test import Part, PlannedTest
from labelcert.engine.votes import AGREES, BASE, DIFFERS, FIRST_LISTED
from labelcert.memory.answers import Spellings
from labelcert.memory.predictions import NO_ITEM, MachineLabels, Origin, Predictions
from labelcert.stats.frame import Ints


def votes_of(
    test: PlannedTest, part: Part, labels: MachineLabels, predictions: Predictions, spellings: Spellings
) -> Ints | None:
    if not (helpers := test.contract.other_sources):
        return None
    keys = {each.spelling: each.label_key for each in spellings.values() if each.task == test.task and each.label_key}
    number = {key: rank for rank, key in enumerate(sorted(set(keys.values())), start=BASE)}
    number |= {key: digit for digit, key in enumerate(json.loads(str(part.vote_labels)), start=FIRST_LISTED)}

    def numbered(own: MachineLabels) -> Ints:
        return np.array([number[keys[each]] if each in keys else 0 for each in own.label.values])[own.label.codes]

    votes = np.zeros(len(labels.item), dtype=np.int64)
    for place, helper in enumerate(helpers):
        said = np.zeros_like(votes)
        for own in predictions.versions(Origin(test.task, test.period, helper, "", "")):
            rows = labels.rows_of(own.item)
            np.maximum.at(said, rows[rows != NO_ITEM], numbered(own)[rows != NO_ITEM])
        votes += BASE**place * np.select([said < BASE, said == numbered(labels)], [said, AGREES], DIFFERS)
    return votes
