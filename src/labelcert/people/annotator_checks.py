"""Each annotator against the others and against gold labels. The machine's labels play no part."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from labelcert.frame import Bools, Floats, Ints
from labelcert.outcome import Row
from labelcert.people.intervals import columns, count_interval, difference
from labelcert.people.tallies import others_agreeing, sums

CLEARLY_WORSE = 0.05
"""A flag needs a shortfall that is shown to exceed this, as careful people differ a little too."""


@dataclass(frozen=True, eq=False)
class _Comparison:
    """Each person's score beside that of the rest, as sums of values between 0 and 1."""

    wording: str
    hits: Floats
    size: Floats
    rest_hits: Floats
    rest_size: Floats

    def finding(self, person: int, confidence: float) -> str | None:
        own = count_interval(self.hits[person], self.size[person], confidence)
        rest = count_interval(self.rest_hits[person], self.rest_size[person], confidence)
        if own and rest and difference(own, rest).upper < -CLEARLY_WORSE:
            return self.wording.format(f"{own.estimate:.0%}", f"{rest.estimate:.0%}")
        return None


def annotators(answers: Sequence[tuple[str, str, str | None]], gold: Mapping[str, str], confidence: float) -> list[Row]:
    """One row for each person in (item_id, annotator_id, label), where a label of None is a skip.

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

    def total(values: Floats | Bools) -> Floats:
        return sums(person, values, len(names))

    others, agreeing = np.bincount(item)[item] - 1, others_agreeing(item, label)
    score = agreeing / np.maximum(others, 1)
    among_others = (sums(item, agreeing)[item] - 2 * agreeing) / np.maximum(others * (others - 1), 1)
    crowd_size, pair_size, gold_size = total(others > 1), total(others == 1), total(is_gold)
    pair_hits, gold_hits = total(score * (others == 1)), total(is_right)
    comparisons = [
        _Comparison(
            "Agrees with the others {} of the time, on items where they agree with each other {} of the time.",
            total(score * (others > 1)), crowd_size, total(among_others), crowd_size,
        ),
        _Comparison(
            "Agrees with a second person {} of the time, against {} for other pairs of people.",
            pair_hits, pair_size, pair_hits.sum() / 2 - pair_hits, pair_size.sum() / 2 - pair_size,
        ),
        _Comparison(
            "Is right on {} of gold items, against {} for the others.",
            gold_hits, gold_size, gold_hits.sum() - gold_hits, gold_size.sum() - gold_size,
        ),
    ]  # fmt: skip
    tests = sum(int(np.sum((each.size > 0) & (each.rest_size > 0))) for each in comparisons)
    corrected = 1 - 2 * (1 - confidence) / max(tests, 2)  # Only the upper end of each interval is read.

    answered, agreed, shared = np.bincount(person, minlength=len(names)), total(score), crowd_size + pair_size
    skips = np.bincount([place[name] for _, name in skipped], minlength=len(names))
    rows = []
    for index, name in enumerate(names):
        findings = [finding for each in comparisons if (finding := each.finding(index, corrected))]
        rows.append(
            {
                "annotator_id": name,
                "answers": int(answered[index]),
                "skips": int(skips[index]),
                "shared_items": int(shared[index]),
                **columns(count_interval(agreed[index], shared[index], confidence), "agreement"),
                "gold_items": int(gold_size[index]),
                **columns(count_interval(gold_hits[index], gold_size[index], confidence), "gold_accuracy"),
                "is_flagged": bool(findings),
                "reason": " ".join(findings) or None,
            }
        )
    return rows


def _codes(values: Iterable[Hashable]) -> Ints:
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(value, len(seen)) for value in values], dtype=np.int64)
