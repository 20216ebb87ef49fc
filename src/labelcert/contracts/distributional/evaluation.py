"""A distributional contract's state on one frame."""

import math
from typing import TYPE_CHECKING

from labelcert.contracts.fixed_sample import FixedSample
from labelcert.contracts.outcome import Evidence, Outcome, Parameters
from labelcert.stats.levels import next_level
from labelcert.stats.people.bounded_mean import log_evidence
from labelcert.stats.people.distances import MIN_ANSWERS, MeanDistance, mean_distance
from labelcert.words import percent

if TYPE_CHECKING:
    from labelcert.contracts.distributional import Distributional


def evaluate(contract: "Distributional", evidence: Evidence, parameters: Parameters) -> Outcome:
    """The contract is met if the upper bound on the mean Jensen-Shannon distance is at most `max_distance`."""
    sample, found = run_test(contract, evidence, parameters)
    if found:
        return sample.attached_to(_verdict(contract, sample, found, parameters))
    return sample.attached_to(
        sample.waiting() if len(sample.open_rows) else _no_overlap(contract, sample, parameters.level)
    )


def run_test(
    contract: "Distributional", evidence: Evidence, parameters: Parameters
) -> tuple[FixedSample, MeanDistance | None]:
    """There is a result once every sampled item is closed, if any has enough answers."""
    sample, per_item = FixedSample.of(contract, evidence, parameters.sample_size), contract.annotators_per_item
    if len(sample.open_rows):
        return sample, None
    return sample, mean_distance(sample.answers, sample.machine, evidence.probabilities, per_item, parameters.level)


def _no_overlap(contract: "Distributional", sample: FixedSample, level: float) -> Outcome:
    wanted = contract.annotators_per_item
    if not sample.size:
        least = min(math.ceil(math.log(level) / math.log1p(-contract.max_distance)), sample.frame_size)
        reason = (
            f"No answers yet. Load blind answers to random items, from {wanted} different people each; even a perfect "
            f"model needs {least:,} items."
        )
        return Outcome("insufficient", reason, labels_needed=least)
    reason = (
        f"None of the {sample.size:,} sampled items has {MIN_ANSWERS} answers. Have {wanted} different people "
        "answer each of them."
    )
    return Outcome("insufficient", reason, labels_needed=sample.size)


def _verdict(contract: "Distributional", sample: FixedSample, found: MeanDistance, parameters: Parameters) -> Outcome:
    target = contract.max_distance
    finding = (
        f"The mean distance is {found.mean:.3f} ({found.lower:.3f} to {found.upper:.3f}), and "
        f"max_distance is {target:g}."
    )
    if found.upper <= target:
        answers = f"{contract.annotators_per_item}{' or more' if contract.is_external else ''}"
        statement = (
            f"With {percent(contract.confidence)} confidence, the mean Jensen-Shannon distance (base 2) between "
            f"{parameters.subject} and the blind answers of {answers} people per item is at most {target:g} over "
            f"{sample.frame_size:,} items; it was {found.mean:.3f} on {found.measured_items:,} random ones."
        )
        return Outcome("met", finding, statement, labels_needed=0)
    if found.lower > target:
        reason = f"{finding} More items are unlikely to help; improve the model's probabilities, or raise max_distance."
        return Outcome("infeasible", reason)
    # The least sample that would pass the next look if its distances were spread like these.
    level = next_level(parameters.level, parameters.look)
    sizes = (
        n
        for n in sample.larger_sizes()
        if log_evidence(found.worst, target, level, n / sample.size) >= -math.log(level)
    )
    size_needed = next(sizes, None)
    if short := found.short_items:
        finding += (
            f" On {short:,} of the items, fewer than {contract.annotators_per_item} people answered, and each missing "
            "answer counts against the model."
        )
        if size_needed is None and found.mean < target:
            return Outcome("insufficient", f"{finding} Have those items answered.", labels_needed=short)
    return sample.undecided(finding, size_needed)
