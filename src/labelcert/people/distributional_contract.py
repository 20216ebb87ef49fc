"""The `distributional` contract: does the model spread its probability as people spread their answers?"""

import math

import numpy as np

from labelcert.contract import Contract
from labelcert.frame import Answers, Bools, Cells, Floats, Pool
from labelcert.outcome import Outcome, Row, Terms
from labelcert.people.bounded_mean import log_evidence, lower_bound, upper_bound
from labelcert.people.distances import model_distance, split_half_distance
from labelcert.people.fixed_sample import FixedSample, Verdict, next_level
from labelcert.people.tallies import take
from labelcert.words import percent

EVERYONE = "all"
MIN_ANSWERS = 3
"""The mean distance from all the annotators is measured on items with at least this many answers."""


def distributional(
    contract: Contract, cells: Cells, pool: Pool, answers: Answers, terms: Terms, probabilities: Floats | None
) -> Outcome:
    """Test the mean Jensen-Shannon distance between the model's distribution and the shares of an item's answers.

    The mean is over the frame's items and over the `annotators_per_item` answers that each would get. A few answers
    only sketch what people think, so the distance depends on their number. `probabilities` is pool rows by labels; a
    row of NaN, or None, puts all the mass on the machine's label, and an abstention is then at distance 1.
    """
    sample = FixedSample.of(contract, cells, pool, answers, terms.sample_size)
    count = sample.answers_per_row
    measured, is_short = count >= MIN_ANSWERS, count < contract.annotators_per_item
    row = _blank_row(contract, EVERYONE, sample.answers, measured)
    if len(sample.open_rows):
        return sample.outcome(sample.waiting(), {"distributional": [row]})
    if not measured.any():
        return sample.outcome(_no_overlap(sample, terms.level), {"distributional": [row]})

    distance = model_distance(sample.answers, sample.machine, probabilities, count)
    worst = model_distance(sample.answers, sample.machine, probabilities, count.clip(contract.annotators_per_item))
    row.update(_means(sample.answers, distance, measured), short_items=int(is_short.sum()))
    row.update(
        lower_bound=min(lower_bound(np.where(is_short, 0, distance), terms.level), row["mean_distance"]),
        upper_bound=max(upper_bound(worst, terms.level), row["mean_distance"]),
    )
    groups = sorted({group for group in sample.answers.group if group is not None})
    rows = [row, *(_group_row(sample, group, probabilities, terms.level) for group in groups)]
    return sample.outcome(_verdict(sample, row, worst, terms), {"distributional": rows})


def _blank_row(contract: Contract, group: str, answers: Answers, measured: Bools) -> Row:
    items = int(measured.sum())
    return {
        "annotator_group": group,
        **dict.fromkeys(("mean_distance", "lower_bound", "upper_bound", "split_half_ceiling", "short_items")),
        "max_distance": float(contract.max_distance),
        "measured_items": items,
        "answers_per_item": int(measured[answers.row].sum()) / items if items else None,
    }


def _means(answers: Answers, distance: Floats, measured: Bools) -> Row:
    can_split = measured & (np.bincount(answers.row, minlength=len(measured)) > 1)
    ceiling = split_half_distance(answers, len(measured))[can_split]
    return {
        "mean_distance": float(distance[measured].mean()),
        "split_half_ceiling": float(ceiling.mean()) if len(ceiling) else None,
    }


def _group_row(sample: FixedSample, group: str, probabilities: Floats | None, level: float) -> Row:
    """A group seldom gives three answers to one item, so its row takes every item that it answered."""
    answers = take(sample.answers, sample.answers.group == group)
    count = np.bincount(answers.row, minlength=sample.size)
    distance, measured = model_distance(answers, sample.machine, probabilities, count), count > 0
    return {
        **_blank_row(sample.contract, f"{group} (group)" if group == EVERYONE else str(group), answers, measured),
        **_means(answers, distance, measured),
        "lower_bound": lower_bound(distance[measured], level),
        "upper_bound": upper_bound(distance[measured], level),
    }


def _no_overlap(sample: FixedSample, level: float) -> Verdict:
    wanted = sample.contract.annotators_per_item
    if not sample.size:
        least = min(math.ceil(math.log(level) / math.log1p(-sample.contract.max_distance)), sample.frame_size)
        reason = (
            f"No answers yet. Load blind answers to random items, from {wanted} different people each; even a perfect "
            f"model needs {least:,} items."
        )
        return Verdict("insufficient", reason, least)
    reason = (
        f"None of the {sample.size:,} sampled items has {MIN_ANSWERS} answers. Have {wanted} different people "
        "answer each of them."
    )
    return Verdict("insufficient", reason, sample.size)


def _verdict(sample: FixedSample, row: Row, worst: Floats, terms: Terms) -> Verdict:
    contract, target = sample.contract, sample.contract.max_distance
    finding = (
        f"The mean distance is {row['mean_distance']:.3f} ({row['lower_bound']:.3f} to {row['upper_bound']:.3f}), and "
        f"max_distance is {target:g}."
    )
    if row["upper_bound"] <= target:
        answers = f"{contract.annotators_per_item}{' or more' if contract.is_external else ''}"
        statement = (
            f"With {percent(contract.confidence)} confidence, the mean Jensen-Shannon distance (base 2) between "
            f"{terms.subject} and the blind answers of {answers} people per item is at most {target:g} over "
            f"{sample.frame_size:,} items; it was {row['mean_distance']:.3f} on {row['measured_items']:,} random ones."
        )
        return Verdict("met", finding, 0, statement)
    if row["lower_bound"] > target:
        reason = f"{finding} More items are unlikely to help; improve the model's probabilities, or raise max_distance."
        return Verdict("infeasible", reason)
    size_needed = _size_needed(sample, worst, next_level(terms))
    if short := row["short_items"]:
        finding += (
            f" On {short:,} of the items, fewer than {contract.annotators_per_item} people answered, and each missing "
            "answer counts against the model."
        )
        if size_needed is None and row["mean_distance"] < target:
            return Verdict("insufficient", f"{finding} Have those items answered.", short)
    return sample.undecided(finding, size_needed)


def _size_needed(sample: FixedSample, distance: Floats, level: float) -> int | None:
    """The least sample that would pass at `level` if its distances were spread like these."""
    for size in sample.larger_sizes():
        if log_evidence(distance, sample.contract.max_distance, level, size / sample.size) >= -math.log(level):
            return size
    return None
