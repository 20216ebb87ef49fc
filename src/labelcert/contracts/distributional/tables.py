"""The rows of labelcert_distributional."""

from typing import TYPE_CHECKING

import numpy as np

from labelcert.contracts.distributional.evaluation import run_test
from labelcert.contracts.fixed_sample import FixedSample
from labelcert.contracts.outcome import Evidence, Parameters, RecordedTest, Row
from labelcert.contracts.rows import when_tested
from labelcert.stats.frame import Answers, Bools, Floats
from labelcert.stats.people.bounded_mean import lower_bound, upper_bound
from labelcert.stats.people.distances import MIN_ANSWERS, model_distance, split_half_distance

if TYPE_CHECKING:
    from labelcert.contracts.distributional import Distributional

EVERYONE = "all"


@when_tested
def distance_rows(
    test: RecordedTest, contract: "Distributional", evidence: Evidence, parameters: Parameters
) -> list[Row]:
    """A row for all the annotators and, once the test has run, one for each group of them."""
    sample, found = run_test(contract, evidence, parameters)
    measured = sample.answers_per_row >= MIN_ANSWERS
    row = _blank_row(contract, EVERYONE, sample.answers, measured)
    if not found:
        return [row]
    row.update(
        mean_distance=found.mean,
        lower_bound=found.lower,
        upper_bound=found.upper,
        split_half_ceiling=_ceiling(sample.answers, measured),
        short_items=found.short_items,
    )
    groups = sorted({group for group in sample.answers.group if group is not None})
    return [row, *(_group_row(contract, sample, group, evidence.probabilities, parameters.level) for group in groups)]


def _blank_row(contract: "Distributional", group: str, answers: Answers, measured: Bools) -> Row:
    items = int(measured.sum())
    return {
        "annotator_group": group,
        **dict.fromkeys(("mean_distance", "lower_bound", "upper_bound", "split_half_ceiling", "short_items")),
        "max_distance": float(contract.max_distance),
        "measured_items": items,
        "answers_per_item": int(measured[answers.row].sum()) / items if items else None,
    }


def _ceiling(answers: Answers, measured: Bools) -> float | None:
    can_split = measured & (np.bincount(answers.row, minlength=len(measured)) > 1)
    return float(split_half_distance(answers, len(measured))[can_split].mean()) if can_split.any() else None


def _group_row(
    contract: "Distributional", sample: FixedSample, group: str, probabilities: Floats | None, level: float
) -> Row:
    """A group seldom gives three answers to one item, so its row takes every item that it answered."""
    answers = sample.answers.take(sample.answers.group == group)
    count = np.bincount(answers.row, minlength=sample.size)
    measured = count > 0
    distance = model_distance(answers, sample.machine, probabilities, count)[measured]
    return {
        **_blank_row(contract, f"{group} (group)" if group == EVERYONE else str(group), answers, measured),
        "mean_distance": float(distance.mean()),
        "lower_bound": lower_bound(distance, level),
        "upper_bound": upper_bound(distance, level),
        "split_half_ceiling": _ceiling(answers, measured),
    }
