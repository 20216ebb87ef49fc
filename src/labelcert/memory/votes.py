"""What the helpers or rivals say of a new part's items: the macro `_with_votes`."""

import json

import numpy as np

from labelcert.engine.planned_test import Part, PlannedTest
from labelcert.engine.votes import AGREES, DIFFERS, FIRST_LISTED, NO_VOTE, base_for, voters
from labelcert.memory.answers import Spellings
from labelcert.memory.predictions import NO_ITEM, MachineLabels, Predictions
from labelcert.stats.frame import Ints


def votes_of(
    test: PlannedTest, part: Part, labels: MachineLabels, predictions: Predictions, spellings: Spellings
) -> Ints | None:
    if not part.vote_labels:
        return None
    listed, is_compared = json.loads(part.vote_labels), bool(test.contract.compared_with)
    keys = {each.spelling: each.label_key for each in spellings.values() if each.task == test.task and each.label_key}
    base = base_for(listed)
    number = {key: rank for rank, key in enumerate(sorted(set(keys.values())), start=base)}
    number |= {key: digit for digit, key in enumerate(listed, start=FIRST_LISTED)}

    def numbered(own: MachineLabels) -> Ints:
        numbers = [number[keys[each]] if each in keys else DIFFERS * is_compared for each in own.label.values]
        return np.array(numbers)[own.label.codes]

    votes = np.zeros(len(labels.item), dtype=np.int64)
    for place, voter in enumerate(voters(test.attributes)):
        most, least = np.zeros_like(votes), np.full_like(votes, np.iinfo(np.int64).max)
        for origin, own in predictions.parts.items():
            if origin[:2] == (test.task, test.period) and voter.covers(origin):
                rows = labels.rows_of(own.item)
                np.maximum.at(most, rows[rows != NO_ITEM], numbered(own)[rows != NO_ITEM])
                np.minimum.at(least, rows[rows != NO_ITEM], numbered(own)[rows != NO_ITEM])
        said = np.where(is_compared & (least != most), NO_VOTE, most)
        votes += base**place * np.select([said < base, said == numbered(labels)], [said, AGREES], DIFFERS)
    return votes
