"""`scope: dataset` on one frame: which labels people must review, so that few enough of all the items are wrong."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from labelcert.contracts.outcome import Evidence, Outcome, Parameters, Row
from labelcert.contracts.selective_risk import reasons
from labelcert.contracts.selective_risk.certificate import scope, shown_threshold
from labelcert.stats.frame import TIE_PIECES, no_rows
from labelcert.stats.risk.checkpoints import Checkpoints, error_limits
from labelcert.stats.risk.dataset import DatasetTest, Outlook
from labelcert.stats.risk.likelihood import max_errors
from labelcert.stats.risk.ordered_sample import ordered_samples, passed_over
from labelcert.stats.risk.results import Saving
from labelcert.stats.risk.sample import uniform_sample
from labelcert.words import counted, percent

if TYPE_CHECKING:
    from labelcert.contracts.selective_risk import SelectiveRisk

MIN_GROWTH = 0.8
"""The planner waits for at least this share more answers before it plans again. It bears on cost only."""

LOOK_AHEAD = 5
"""Checkpoints are worked out up to this multiple of the sample that the budget allows."""


def checkpoints_for(contract: "SelectiveRisk", evidence: Evidence, size: int) -> Checkpoints:
    cells = evidence.cells
    tested = int(cells.items[contract.eligible_cells(cells) & ~contract.known_cells(cells)].sum())
    allowed = int(max_errors(contract.error, cells.size))
    return Checkpoints.planned(size, max(tested, 1), allowed, is_drawn=contract.is_external)


def evaluate(contract: "SelectiveRisk", evidence: Evidence, parameters: Parameters) -> Outcome:
    """It asks for more answers while some checkpoint within the budget should leave less work in all."""
    if not (test := _test(contract, evidence, parameters)):
        return Outcome("infeasible", reasons.NO_LABELS)
    sample, (index, size), outlook = test.sample, test.best(), test.outlook(contract.error)
    wanted = _next_step(outlook, int(sample.closed.sum()), parameters.budget_left)
    if index >= 0:
        outcome = _certificate(contract, evidence, parameters, test, outlook)
    elif len(needed := outlook.answers[(outlook.saving > 0) | (not size)]):
        wanted = wanted or int(needed[0])
        reason = reasons.insufficient(contract, [sample], int(needed[0]), is_unanswered=False)
        outcome = Outcome("insufficient", reason, labels_needed=int(needed[0]))
    else:
        outcome = Outcome("infeasible", reasons.review_all(contract))
    drawn = uniform_sample([sample], sample.rows[np.logical_and.accumulate(sample.closed)])
    return replace(
        outcome,
        labels_used=int(sample.resolved.sum()),
        wants=no_rows() if contract.is_external else sample.rows[~sample.closed][:wanted],
        sample=drawn,
        strata=("all",) * bool(len(drawn.rows)),
    )


def _test(contract: "SelectiveRisk", evidence: Evidence, parameters: Parameters) -> DatasetTest | None:
    """A skipped item of an external sample keeps its machine label, so there no error counts as mended."""
    cells, checkpoints = evidence.cells, Checkpoints.from_json(str(parameters.design))
    if not (grids := contract.grids(cells, parameters.sample_size)):
        return None
    (sample,) = ordered_samples(grids, cells, evidence.pool, contract.error, is_external=contract.is_external)
    reach = LOOK_AHEAD * max(parameters.sample_size, checkpoints.sizes[0])
    sizes = np.array([size for size in checkpoints.sizes if size <= reach])
    allowed = int(max_errors(contract.error, cells.size))
    limits = error_limits(
        checkpoints, len(sizes), sample.grid.size, allowed, parameters.level, mends=not contract.is_external
    )
    return DatasetTest(sample, sizes, limits, allowed)


def _next_step(outlook: Outlook, closed: int, budget_left: int) -> int:
    """The answers of the checkpoint that about doubles the sample, on the way to the best one within the budget."""
    saving = outlook.saving * (outlook.answers <= budget_left)
    if saving.max(initial=0) <= 0:
        return 0
    return int(outlook.answers[outlook.answers >= MIN_GROWTH * closed].min(initial=outlook.answers[saving.argmax()]))


def _certificate(
    contract: "SelectiveRisk", evidence: Evidence, parameters: Parameters, test: DatasetTest, outlook: Outlook
) -> Outcome:
    cells, pool, sample, (index, size) = evidence.cells, evidence.pool, test.sample, test.best()
    grid, missing = sample.grid, int(passed_over(cells, pool).sum())
    threshold, pieces = shown_threshold(cells, grid, index), None
    if index + 1 < len(grid) and grid.thresholds[index + 1] == grid.thresholds[index]:
        pieces = int(grid.tie_pieces[index])
    statement = (
        f"Once people have labelled the rows marked for review, at most {percent(contract.error)} of all "
        f"{counted(cells.size, 'item')} carry a label that the annotators would not give, with "
        f"{percent(contract.confidence)} confidence ({counted(int(sample.resolved[:size].sum()), 'blind answer')}, "
        f"look {parameters.look}). The others are among the {grid.covered[index]:,} that {parameters.subject} labelled"
        f"{scope({None: threshold})}{_tie(pieces, grid.thresholds[index])}.{contract.missing_assumption(missing)}"
    )
    saving = None
    if outlook.saving.max(initial=0) >= 1:
        answers = int(outlook.answers[outlook.saving.argmax()])
        saving = Saving(answers, answers + round(outlook.saving.max()))
    return Outcome(
        "met",
        reasons.FINISHED + reasons.worth_more(contract, saving, parameters),
        statement,
        labels_needed=0,
        missing=missing,
        kept={None: float(grid.thresholds[index])},
        threshold=threshold,
        sampled_below=0 if contract.is_external else int(pool.random_number[sample.rows[size - 1]]) + 1,
        tie_pieces=pieces,
    )


def _tie(pieces: int | None, threshold: float) -> str:
    if pieces is None:
        return ""
    which = "with no confidence" if threshold == -np.inf else "at exactly that confidence"
    return f", after a random {1 - pieces / TIE_PIECES:.0%} of those {which} go to review"


def threshold_rows(contract: "SelectiveRisk", evidence: Evidence, parameters: Parameters, status: str) -> list[Row]:
    """A row for each threshold, as it stands at the checkpoint that decides. A tie that is split has two."""
    if not (test := _test(contract, evidence, parameters)):
        return []
    sample, grid, (index, size) = test.sample, test.sample.grid, test.best()
    listed = np.flatnonzero(np.r_[grid.thresholds[1:] != grid.thresholds[:-1], True] | (np.arange(len(grid)) == index))
    sampled, errors = sample.tally(test.first(size)), sample.tally(test.first(size) & ~sample.right)
    return [
        {
            "threshold": shown_threshold(evidence.cells, grid, at),
            "coverage": float(grid.covered[at] / evidence.cells.size),
            "n": int(sampled[at]),
            "errors": int(errors[at]),
            "level": parameters.level,
            "certified": at <= index and status == "met",
        }
        for at in listed.tolist()
    ]


def forecast_rows(contract: "SelectiveRisk", evidence: Evidence, parameters: Parameters) -> list[Row]:
    """A row for each checkpoint to come."""
    if not (test := _test(contract, evidence, parameters)):
        return []
    outlook = test.outlook(contract.error)
    return [
        {
            "further_answers": answers,
            "error": contract.error,
            "expected_coverage": covered / evidence.cells.size,
            "expected_saving": saving,
            "is_forecast": True,
        }
        for answers, covered, saving in zip(*(each.tolist() for each in vars(outlook).values()), strict=True)
    ]


def method_in_words(contract: "SelectiveRisk") -> str:
    return (
        "Confidence thresholds were fixed without sight of any answer. A uniform random sample bounded the errors that "
        "each would leave, by an exact test that allows for every sample size at which it looked, against "
        f"{percent(contract.error)} of all items. Sampled items that were skipped, tied or left open counted against "
        "the machine."
    )
