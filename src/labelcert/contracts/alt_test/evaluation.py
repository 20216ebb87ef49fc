"""An alt-test's state on one frame."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from labelcert.checks import listed
from labelcert.contracts.fixed_sample import FixedSample
from labelcert.contracts.outcome import Evidence, Outcome, Parameters
from labelcert.errors import InputError
from labelcert.stats.arrays import as_numbers
from labelcert.stats.frame import Floats
from labelcert.stats.levels import next_level
from labelcert.stats.people.alt_test import (
    MIN_ANNOTATORS,
    MIN_ITEMS,
    AltTestResult,
    Panel,
    alt_test,
    is_hopeless,
    model_advantage,
    passes,
    would_pass,
)
from labelcert.words import percent

if TYPE_CHECKING:
    from labelcert.contracts.alt_test import AltTest


def evaluate(contract: "AltTest", evidence: Evidence, parameters: Parameters) -> Outcome:
    """The contract is met if an exact test confirms that the model beats at least half of the annotators."""
    sample, panel, result = run_test(contract, evidence, parameters)
    if result:
        return sample.attached_to(_verdict(contract, sample, result, parameters))
    if not len(sample.open_rows):
        return sample.attached_to(_too_few(sample, panel.items))
    waiting = sample.waiting()
    if not panel.is_large_enough:
        waiting = replace(waiting, reason=f"{waiting.reason} {_what_is_missing(panel.items)}")
    return sample.attached_to(waiting)


def run_test(
    contract: "AltTest", evidence: Evidence, parameters: Parameters
) -> tuple[FixedSample, Panel, AltTestResult | None]:
    """There is a result once every sampled item is closed, if enough people have answered."""
    sample = FixedSample.of(contract, evidence, parameters.sample_size)
    scores = _scores(contract, evidence, sample) if contract.scoring == "rmse" else None
    panel = Panel.of(sample.answers)
    if len(sample.open_rows) or not panel.is_large_enough:
        return sample, panel, None
    advantage = model_advantage(sample.answers, sample.machine, scores)
    return sample, panel, alt_test(panel, advantage, contract.margin, contract.fdr_at(parameters.level))


def _scores(contract: "AltTest", evidence: Evidence, sample: FixedSample) -> Floats:
    """Each label as a number."""
    labels = evidence.pool.labels
    value, used = as_numbers(labels), np.union1d(np.arange(len(evidence.cells.labels)), sample.answers.label)
    if words := [labels[index] for index in used if not np.isfinite(value[index])]:
        raise InputError(
            f"contract '{contract.id}': scoring is rmse, which needs numbers, but the labels include "
            f"{listed(words, most=5)}; set `scoring: accuracy`, or correct them and give the contract a new `frame`"
        )
    return value


def _what_is_missing(items: Floats) -> str:
    """It names nobody, since certificates are handed on."""
    busiest = zip(("busiest", "second busiest", "third busiest"), np.sort(items)[::-1], strict=False)
    missing = [f"the {place} has {count:.0f}" for place, count in busiest if count < MIN_ITEMS]
    if len(items) < MIN_ANNOTATORS:
        missing.insert(0, ("nobody has", "only one person has", "only two people have")[len(items)] + " answered")
    if len(items) > 1 and not items.any():
        missing = ["no item has answers from two people"]
    return (
        f"The test needs {MIN_ANNOTATORS} annotators who each have {MIN_ITEMS} items that someone else also "
        f"answered: {', '.join(missing)}. labelcert_alt_test_annotators has each one's count."
    )


def _too_few(sample: FixedSample, items: Floats) -> Outcome:
    missing = _what_is_missing(items)
    if sample.frame_size < MIN_ITEMS:
        return Outcome("infeasible", f"{missing} The frame holds only {sample.frame_size}; test a larger one.")
    shortfall = MIN_ITEMS - np.sort(np.append(items, [0] * MIN_ANNOTATORS))[-MIN_ANNOTATORS:].clip(0, MIN_ITEMS)
    needed = int(max(shortfall.max(), math.ceil(shortfall.sum() / sample.contract.annotators_per_item)))
    if sample.contract.is_external:
        hint = f"Load answers by three people to at least {needed} more of the same random items."
    elif sample.size + needed <= sample.frame_size:
        hint = f"Set sample_size to at least {sample.size + needed:,}, and give the new items to the same three people."
    else:
        hint = "The frame has too few other items; raise annotators_per_item, and ask the same three people."
    return Outcome("insufficient", f"{missing} {hint}", labels_needed=needed)


def _verdict(contract: "AltTest", sample: FixedSample, result: AltTestResult, parameters: Parameters) -> Outcome:
    beaten, confirmed, level = result.beaten, result.confirmed, contract.fdr_at(parameters.level)
    tally = f"{confirmed.sum()} of {len(confirmed)} annotators"
    if beaten.sum() > confirmed.sum():
        tally += f" in an exact test ({beaten.sum()} in the published t-test)"
    finding = f"Within the margin, the model matches {tally}, and needs {math.ceil(len(confirmed) / 2)}."
    if contract.fdr and level < contract.fdr:
        allowed = f"a false discovery rate of {level:.3g}, stricter than fdr {contract.fdr:g}"
        finding += f" Look {parameters.look} allows {allowed}."
    if passes(confirmed):
        statement = (
            f"On {sample.size:,} random items answered blind, {parameters.subject} passed the alternative annotator "
            f"test (Calderon, Reichart and Dror, 2025), scored by {contract.scoring}: within a margin of "
            f"{contract.margin:g}, it matched {tally}, at a false discovery rate among annotators of "
            f"{percent(float(f'{level:.3g}'))}."
        )
        return Outcome("met", finding, statement, labels_needed=0)
    if is_hopeless(result.contests, contract.margin, level):
        hint = "Most of them lead it by more than the margin, so more answers are unlikely to help; improve the model."
        return Outcome("infeasible", f"{finding} {hint}")
    level = contract.fdr_at(next_level(parameters.level, parameters.look))
    sizes = (n for n in sample.larger_sizes() if would_pass(result.contests, n / sample.size, contract.margin, level))
    return sample.undecided(finding, next(sizes, None))
