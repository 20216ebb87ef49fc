"""A selective-risk outcome, and the words and rows in which users read it."""

from dataclasses import dataclass, field

import numpy as np

from labelcert.contract import Contract
from labelcert.frame import Cells
from labelcert.outcome import Outcome, Row, Terms, percent
from labelcert.risk.ladder import Ladder
from labelcert.risk.precedent import Kept, Precedent
from labelcert.risk.verdict import Verdict
from labelcert.risk.violation import Challenge

MOST_LABELS_NAMED = 5


@dataclass(frozen=True, eq=False)
class RiskOutcome(Outcome):
    """An outcome with the machine labels that it keeps. Abstentions are never kept."""

    kept: dict[str | None, float] = field(default_factory=dict)
    """The certified threshold by machine label under `per_class`, else under the key None. It is one of the frame's
    cuts, or -inf for every item whatever its confidence."""
    kept_items: int = 0
    threshold: float | None = None
    """For display. None under `per_class`, and where kept items have no confidence."""
    coverage: float = 0.0
    precedent: Precedent | None = None


def certify(contract: Contract, cells: Cells, terms: Terms, verdicts: list[Verdict], answers: int) -> RiskOutcome:
    """The certificate of the ladders that passed."""
    passed = [verdict for verdict in verdicts if verdict.passed.any()]
    kept = tuple(
        Kept(each.walk.ladder.label, float(each.walk.ladder.thresholds[each.rung]),
             int(each.sample_size[each.rung]), int(each.errors[each.rung]))
        for each in passed
    )  # fmt: skip
    kept_items = sum(verdict.kept_items for verdict in passed)
    shown = {each.walk.ladder.label: shown_threshold(cells, each.walk.ladder, each.rung) for each in passed}
    statement = (
        f"Of the {counted(kept_items, 'item')} that {terms.subject} labelled{_scope(shown)}, "
        f"at most {percent(contract.error)}{' under each label' if contract.per_class else ''} carry a label that the "
        f"annotators would not give, with {percent(contract.confidence)} confidence "
        f"({counted(answers, 'blind answer')}, look {terms.look})."
    )
    return RiskOutcome(
        "met", "", statement, labels_needed=0, kept={each.label: each.threshold for each in kept},
        kept_items=kept_items, threshold=shown.get(None), coverage=kept_items / cells.size, precedent=Precedent(kept),
    )  # fmt: skip


def shown_threshold(cells: Cells, ladder: Ladder, rung: int) -> float | None:
    """The cut; or, for the rung that keeps everything, the least confidence if every item has one."""
    value = ladder.thresholds[rung]
    least = cells.lowest[ladder.cells].min() if value == -np.inf else value
    return float(least) if np.isfinite(least) else None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _scope(shown: dict[str | None, float | None]) -> str:
    if len(shown) > MOST_LABELS_NAMED:
        return f" with one of {len(shown):,} labels at or above that label's certified threshold"
    return " or".join(
        ("" if label is None else f" '{label}'")
        + ("" if value is None else f" with confidence of at least {repr(value).removesuffix('.0')}")
        for label, value in shown.items()
    )


def violation_reason(contract: Contract, cells: Cells, terms: Terms, challenge: Challenge) -> str:
    ladder = challenge.walk.ladder
    return (
        f"The last period's threshold no longer holds: of the items that {terms.subject} labelled"
        f"{_scope({ladder.label: shown_threshold(cells, ladder, challenge.rung)})}, people disagreed with "
        f"{challenge.errors:,} of {challenge.answers:,}, which shows more than {percent(contract.error)} error with "
        f"{percent(contract.confidence)} confidence. Find what changed in the items or the model."
    )


def infeasible_reason(contract: Contract, verdicts: list[Verdict]) -> str:
    errors = sum(int(verdict.walk.wrong.sum()) for verdict in verdicts)
    answers = errors + sum(int(verdict.walk.right.sum()) for verdict in verdicts)
    is_flat = all(len(verdict.walk.ladder) == 1 for verdict in verdicts)
    finding = (
        f"the model's confidence separates nothing, and its labels as a whole cannot be shown to meet {percent(contract.error)} error"
        if is_flat
        else f"no threshold is likely ever to pass at {percent(contract.error)} error"
    )
    return (
        f"People disagreed with {errors:,} of {counted(answers, 'label')}: {finding}. "
        "Improve the model or its confidence, or allow more error. Its rates can still be corrected."
    )


def threshold_rows(cells: Cells, verdicts: list[Verdict], *, is_void: bool) -> list[Row]:
    """The rows of `labelcert_thresholds`. Of many labels, only those with a sampled item are listed."""
    rows, size = [], cells.size
    for verdict in verdicts:
        ladder = verdict.walk.ladder
        if ladder.label is not None and not verdict.sample_size.any():
            continue
        columns = {
            "label": [ladder.label] * len(ladder),
            "threshold": [*ladder.thresholds[:-1].tolist(), shown_threshold(cells, ladder, len(ladder) - 1)],
            "coverage": (ladder.items / size).tolist(),
            "n": verdict.sample_size.tolist(),
            "errors": verdict.errors.tolist(),
            "p_value": verdict.p_value.tolist(),
            "level": verdict.level.tolist(),
            "certified": (verdict.passed & (not is_void)).tolist(),
        }
        rows += [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    return rows
