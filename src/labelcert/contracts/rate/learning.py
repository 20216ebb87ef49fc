"""What one period's answers tell the design of the next: a tally of them by what the sources had said."""

import json
from collections import Counter

import numpy as np

from labelcert.stats.arrays import total
from labelcert.stats.frame import NO_LABEL, OTHER_LABEL, Cells
from labelcert.stats.rates.sampling import Drawn
from labelcert.stats.rates.votes import EarlierAnswers
from labelcert.vocabulary import label_key

MEMORY = 0.8
"""What an answer counts for after each further period."""

MAX_TALLIES = 300

_Tally = tuple[str | int | None, ...]
"""The labels of the source, the helpers and the people, as keys. NO_LABEL and OTHER_LABEL stay as they are."""


def summary(drawn: Drawn, labels: tuple[str, ...]) -> str | None:
    """As JSON, with the tallies that the frame itself has learned. `labels` are the pool's.

    Among the items of which the sources said the same, an answer counts by the items that it stands for.
    """
    cells = drawn.design.cells
    if not cells.votes.shape[1]:
        return None
    codes = np.c_[drawn.machine, cells.votes[drawn.cell], drawn.human][drawn.resolved]
    pattern = np.unique(codes[:, :-1], axis=0, return_inverse=True)[1].ravel()
    stands_for = 1 / drawn.sample.inclusion_probability[drawn.resolved]
    answers = stands_for * (total(pattern, stands_for) / total(pattern, stands_for**2))[pattern]
    keys: list[str | int | None] = [*map(label_key, labels), OTHER_LABEL, NO_LABEL]
    tallies = Counter({tally: MEMORY * count for tally, count in _tallies(cells).items()})
    for row, count in zip(codes.tolist(), answers.tolist(), strict=True):
        tallies[tuple(keys[code] for code in row)] += count
    largest = sorted(tallies, key=lambda tally: (-round(tallies[tally], 2), repr(tally)))[:MAX_TALLIES]
    return json.dumps([[round(tallies[tally], 2), *tally] for tally in largest])


def earlier_answers(cells: Cells) -> EarlierAnswers | None:
    if not (tallies := _tallies(cells)):
        return None
    code: dict[str | int | None, int] = {label_key(name): index for index, name in enumerate(cells.labels)}
    code[NO_LABEL] = NO_LABEL
    codes = np.array([[code.get(key, OTHER_LABEL) for key in tally] for tally in tallies])
    return EarlierAnswers(codes[:, :-1], codes[:, -1], np.array(list(tallies.values())))


def _tallies(cells: Cells) -> dict[_Tally, float]:
    """None of a period that had another number of helpers."""
    rows = json.loads(cells.learned or "[]")
    return {tuple(tally): count for count, *tally in rows if len(tally) == cells.votes.shape[1] + 2}
