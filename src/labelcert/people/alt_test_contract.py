"""The `alt_test` contract: can the model stand in for one of the annotators?"""

import math
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from labelcert.checks import listed
from labelcert.contract import Contract
from labelcert.errors import InputError
from labelcert.frame import NO_LABEL, Answers, Bools, Cells, Floats, Ints, Pool
from labelcert.outcome import Outcome, Row, Terms
from labelcert.people.fixed_sample import FixedSample, Verdict, next_level
from labelcert.people.paired_test import Contests, benjamini_yekutieli, exact_test, score, t_test
from labelcert.people.tallies import as_numbers, others_agreeing, sums
from labelcert.words import percent

MIN_ANNOTATORS = 3
MIN_ITEMS = 30
"""An annotator is tested on at least this many items that someone else also answered."""

_UNTESTED = dict.fromkeys(
    ("model_win_rate", "annotator_win_rate", "p_value", "is_beaten", "exact_p_value", "is_confirmed")
)


def alt_test_is_ready(contract: Contract, cells: Cells, pool: Pool, answers: Answers) -> bool:
    """Whether an external sample has enough annotators with enough shared items for the test to run."""
    sample = FixedSample.of(contract, cells, pool, answers, contract.sample_size or len(pool))
    _, _, items = _shared_items(sample)
    return int(np.sum(items >= MIN_ITEMS)) >= MIN_ANNOTATORS


def alt_test(contract: Contract, cells: Cells, pool: Pool, answers: Answers, terms: Terms) -> Outcome:
    """The alternative annotator test (Calderon, Reichart and Dror, ACL 2025).

    Each annotator in turn is left out, and scored beside the model against the others. The model beats an annotator
    whose win rate is shown to exceed its own by less than `margin`. The tables give the published t-test's results.
    The contract is met if an exact test confirms that the model beats at least half of the annotators.
    """
    sample = FixedSample.of(contract, cells, pool, answers, terms.sample_size)
    advantage = _model_advantage(sample, pool.labels, len(cells.labels))
    names, person, items = _shared_items(sample)
    tested = items >= MIN_ITEMS
    level = min(contract.fdr or 1, terms.level)
    summary: Row = {
        **dict.fromkeys(("winning_rate", "advantage_probability", "confirmed_winning_rate")),
        "annotators_tested": int(tested.sum()),
        "shared_items": int(np.sum(sample.answers_per_row > 1)),
        "margin": float(contract.margin),
        "scoring": contract.scoring,
        "fdr": float(level),
    }
    rows = [
        {"annotator_id": name, "shared_items": int(count), "is_tested": False, **_UNTESTED}
        for name, count in zip(names, items, strict=True)
    ]
    tables = {"alt_test": [summary], "alt_test_annotators": rows}
    if len(sample.open_rows):
        return sample.outcome(_waiting(sample, names, items), tables)
    if tested.sum() < MIN_ANNOTATORS:
        return sample.outcome(_too_few(sample, names, items), tables)

    contests = Contests(items[tested], sums(person, advantage > 0)[tested], sums(person, advantage < 0)[tested])
    p_value, exact_p_value = t_test(contests, contract.margin), exact_test(contests, contract.margin)
    beaten = benjamini_yekutieli(p_value, level)
    confirmed = benjamini_yekutieli(np.maximum(p_value, exact_p_value), level)
    model_win_rate = 1 - contests.annotator_alone / contests.items
    for index, place in enumerate(np.flatnonzero(tested)):
        rows[place].update(
            is_tested=True,
            model_win_rate=float(model_win_rate[index]),
            annotator_win_rate=float(model_win_rate[index] + contests.lead[index]),
            p_value=float(p_value[index]),
            is_beaten=bool(beaten[index]),
            exact_p_value=float(exact_p_value[index]),
            is_confirmed=bool(confirmed[index]),
        )
    summary.update(
        winning_rate=float(beaten.mean()),
        advantage_probability=float(model_win_rate.mean()),
        confirmed_winning_rate=float(confirmed.mean()),
    )
    return sample.outcome(_verdict(sample, contests, beaten, confirmed, level, terms), tables)


def _shared_items(sample: FixedSample) -> tuple[list[str], Ints, Floats]:
    """The annotators, each answer's index among them, and how many of each one's items someone else answered."""
    names, person = np.unique(sample.answers.annotator.astype(str), return_inverse=True)
    return list(map(str, names)), person, sums(person, sample.answers_per_row[sample.answers.row] > 1)


def _model_advantage(sample: FixedSample, labels: tuple[str, ...], machine_labels: int) -> Floats:
    """For each answer: 1 if the model scores higher against the item's other answers, -1 if lower, and 0 for a tie.

    An abstention scores lower than any answer. An answer that stands alone gets 0.
    """
    row, said = sample.answers.row, sample.answers.label
    machine, others = sample.machine[row], sample.answers_per_row[row] - 1
    if sample.contract.scoring == "accuracy":
        matches = machine == said
        advantage = sums(row, matches)[row] - matches - others_agreeing(row, said)
    else:
        value = _scores(sample.contract, labels, np.union1d(np.arange(machine_labels), said))
        model, person = value[machine], value[said]
        centre = (sums(row, person)[row] - person) / np.maximum(others, 1)
        # The root mean squared difference from the others rises with the distance from their mean.
        advantage = np.abs(person - centre) - np.abs(model - centre)
        advantage[np.abs(advantage) <= 1e-12 * (np.abs(model) + np.abs(person) + np.abs(centre))] = 0
    return np.asarray(np.where(machine == NO_LABEL, -1, np.sign(advantage)) * (others > 0), dtype=float)


def _scores(contract: Contract, labels: tuple[str, ...], used: Ints) -> Floats:
    """Each label as a number, followed by a filler for NO_LABEL."""
    value = as_numbers(labels)
    if words := [labels[index] for index in used if np.isnan(value[index])]:
        raise InputError(
            f"contract '{contract.id}': scoring is rmse, which needs numbers, but the labels include "
            f"{listed(words, most=5)}; set `scoring: accuracy`, or correct them and give the contract a new `frame`"
        )
    return np.append(value, 0.0)


def _what_is_missing(names: list[str], items: Floats) -> str:
    busiest = np.argsort(-items, kind="stable")[:MIN_ANNOTATORS]
    missing = [f"'{names[index]}' has {items[index]:.0f}" for index in busiest if items[index] < MIN_ITEMS]
    if len(names) < MIN_ANNOTATORS:
        missing.insert(0, ("nobody has", "only one person has", "only two people have")[len(names)] + " answered")
    if len(names) > 1 and not items.any():
        missing = ["no item has answers from two people"]
    return (
        f"The test needs {MIN_ANNOTATORS} annotators who each have {MIN_ITEMS} items that someone else also "
        f"answered: {', '.join(missing)}."
    )


def _waiting(sample: FixedSample, names: list[str], items: Floats) -> Verdict:
    waiting = sample.waiting()
    if np.sum(items >= MIN_ITEMS) >= MIN_ANNOTATORS:
        return waiting
    return Verdict(waiting.status, f"{waiting.reason} {_what_is_missing(names, items)}", waiting.labels_needed)


def _too_few(sample: FixedSample, names: list[str], items: Floats) -> Verdict:
    missing = _what_is_missing(names, items)
    if sample.frame_size < MIN_ITEMS:
        return Verdict("infeasible", f"{missing} The frame holds only {sample.frame_size}; test a larger one.")
    shortfall = MIN_ITEMS - np.sort(np.append(items, [0] * MIN_ANNOTATORS))[-MIN_ANNOTATORS:].clip(0, MIN_ITEMS)
    needed = int(max(shortfall.max(), math.ceil(shortfall.sum() / sample.contract.annotators_per_item)))
    if sample.contract.is_external:
        cure = f"Load answers by three people to at least {needed} more of the same random items."
    elif sample.size + needed <= sample.frame_size:
        cure = f"Set sample_size to at least {sample.size + needed:,}, and give the new items to the same three people."
    else:
        cure = "The frame has too few other items; raise annotators_per_item, and ask the same three people."
    return Verdict("insufficient", f"{missing} {cure}", needed)


def _passes(beaten: Bools) -> bool:
    return bool(2 * beaten.sum() >= len(beaten))


def _verdict(
    sample: FixedSample, contests: Contests, beaten: Bools, confirmed: Bools, level: float, terms: Terms
) -> Verdict:
    contract = sample.contract
    tally = f"{confirmed.sum()} of {len(confirmed)} annotators"
    if beaten.sum() > confirmed.sum():
        tally += f" in an exact test ({beaten.sum()} in the published t-test)"
    finding = f"The model beats {tally}, and needs {math.ceil(len(confirmed) / 2)}."
    if contract.fdr and level < contract.fdr:
        finding += (
            f" Look {terms.look} allows a false discovery rate of {level:.3g}, stricter than fdr {contract.fdr:g}."
        )
    if _passes(confirmed):
        statement = (
            f"On {sample.size:,} random items answered blind, {terms.subject} passed the alternative annotator test "
            f"(Calderon, Reichart and Dror, 2025), scored by {contract.scoring} with a margin of {contract.margin:g}: "
            f"it beat {tally}, at a false discovery rate among annotators of {percent(float(f'{level:.3g}'))}."
        )
        return Verdict("met", finding, 0, statement)
    clearly_ahead = benjamini_yekutieli(ndtr(-score(contests, contract.margin)), level)
    if not _passes(~clearly_ahead):
        cure = "Most of them lead it by more than the margin, so more answers are unlikely to help; improve the model."
        return Verdict("infeasible", f"{finding} {cure}")
    return sample.undecided(finding, _size_needed(sample, contests, min(contract.fdr or 1, next_level(terms))))


def _size_needed(sample: FixedSample, contests: Contests, level: float) -> int | None:
    """The least sample that would pass at `level` with the same win rates, and one more loss to be safe."""
    for size in sample.larger_sizes():
        larger = contests.scaled(size / sample.size)
        larger = replace(larger, annotator_alone=larger.annotator_alone + 1)
        if _passes(benjamini_yekutieli(ndtr(score(larger, sample.contract.margin)), level)):
            return size
    return None
