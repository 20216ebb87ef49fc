"""Each annotator against the others and against gold labels. The machine's labels play no part."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from labelcert.stats.arrays import total
from labelcert.stats.frame import Bools, Floats, Ints
from labelcert.stats.people.intervals import Interval, count_interval, difference
from labelcert.stats.people.tallies import others_agreeing

CLEARLY_WORSE = 0.05
"""A flag needs a shortfall that is shown to exceed this, as careful people differ a little too."""


class Basis(Enum):
    """The items on which a person is compared with the rest."""

    CROWD = auto()
    """Those with three answers or more."""
    PAIR = auto()
    """Those with two answers."""
    GOLD = auto()


@dataclass(frozen=True)
class Shortfall:
    """A score that is clearly below that of the rest."""

    basis: Basis
    score: float
    rest_score: float


@dataclass(frozen=True)
class AnnotatorCheck:
    annotator: str
    answers: int
    skips: int
    shared_items: int
    agreement: Interval | None
    gold_items: int
    gold_accuracy: Interval | None
    shortfalls: list[Shortfall]


@dataclass(frozen=True, eq=False)
class _Comparison:
    """Each person's score beside that of the rest, as sums of values between 0 and 1."""

    basis: Basis
    hits: Floats
    size: Floats
    rest_hits: Floats
    rest_size: Floats

    def shortfall(self, person: int, confidence: float) -> Shortfall | None:
        own = count_interval(self.hits[person], self.size[person], confidence)
        rest = count_interval(self.rest_hits[person], self.rest_size[person], confidence)
        if own and rest and difference(own, rest).upper < -CLEARLY_WORSE:
            return Shortfall(self.basis, own.estimate, rest.estimate)
        return None


def check_annotators(
    answers: Sequence[tuple[str, str, str | None]], gold: Mapping[str, str], confidence: float
) -> list[AnnotatorCheck]:
    """Check each person in (item_id, annotator_id, label), where a label of None is a skip.

    A person's first label for an item counts. Among people who are alike, the chance that any is flagged is about
    1 - confidence at most: Bonferroni's correction covers every person and comparison.
    """
    names = sorted({name for _, name, _ in answers})
    place = {name: index for index, name in enumerate(names)}
    skipped = {(item_id, name) for item_id, name, label in answers if label is None}
    given = {(item_id, name): label for item_id, name, label in reversed(answers) if label is not None}
    person = np.array([place[name] for _, name in given], dtype=np.int64)
    item, label = _codes(item_id for item_id, _ in given), _codes(given.values())
    is_gold = np.array([item_id in gold for item_id, _ in given], dtype=bool)
    is_right = np.array([gold.get(item_id) == said for (item_id, _), said in given.items()], dtype=bool)

    def per_person(values: Floats | Bools) -> Floats:
        return total(person, values, len(names))

    others, agreeing = np.bincount(item)[item] - 1, others_agreeing(item, label)
    score = agreeing / np.maximum(others, 1)
    among_others = (total(item, agreeing)[item] - 2 * agreeing) / np.maximum(others * (others - 1), 1)
    crowd_size, pair_size, gold_size = per_person(others > 1), per_person(others == 1), per_person(is_gold)
    pair_hits, gold_hits = per_person(score * (others == 1)), per_person(is_right)
    comparisons = [
        _Comparison(Basis.CROWD, per_person(score * (others > 1)), crowd_size, per_person(among_others), crowd_size),
        _Comparison(Basis.PAIR, pair_hits, pair_size, pair_hits.sum() / 2 - pair_hits, pair_size.sum() / 2 - pair_size),
        _Comparison(Basis.GOLD, gold_hits, gold_size, gold_hits.sum() - gold_hits, gold_size.sum() - gold_size),
    ]
    tests = sum(int(np.sum((each.size > 0) & (each.rest_size > 0))) for each in comparisons)
    corrected = 1 - 2 * (1 - confidence) / max(tests, 2)  # Only the upper end of each interval is read.

    answered, agreed, shared = np.bincount(person, minlength=len(names)), per_person(score), crowd_size + pair_size
    skips = np.bincount([place[name] for _, name in skipped], minlength=len(names))
    return [
        AnnotatorCheck(
            annotator=name,
            answers=int(answered[index]),
            skips=int(skips[index]),
            shared_items=int(shared[index]),
            agreement=count_interval(agreed[index], shared[index], confidence),
            gold_items=int(gold_size[index]),
            gold_accuracy=count_interval(gold_hits[index], gold_size[index], confidence),
            shortfalls=[found for each in comparisons if (found := each.shortfall(index, corrected))],
        )
        for index, name in enumerate(names)
    ]


def _codes(values: Iterable[Hashable]) -> Ints:
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(value, len(seen)) for value in values], dtype=np.int64)
