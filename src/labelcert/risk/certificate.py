"""A selective-risk outcome, and the words and rows in which users read it."""

from dataclasses import dataclass, field

import numpy as np

from labelcert.contract import Contract
from labelcert.frame import Cells
from labelcert.outcome import Outcome, Row, Terms
from labelcert.risk.ladder import Ladder
from labelcert.risk.precedent import Kept, Precedent
from labelcert.risk.verdict import Verdict
from labelcert.words import counted, percent

MAX_LABELS_NAMED = 5

WITHOUT_KNOWN = " with no earlier answer"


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


def certify(contract: Contract, cells: Cells, terms: Terms, verdicts: list[Verdict], reason: str) -> RiskOutcome:
    """The certificate of the ladders that passed."""
    passed = [verdict for verdict in verdicts if verdict.passed.any()]
    kept = tuple(_kept(verdict) for verdict in passed)
    tested, covered = sum(each.kept_items for each in passed), sum(each.covered_items for each in passed)
    shown = {each.walk.ladder.label: shown_threshold(cells, each.walk.ladder, each.rung) for each in passed}
    statement = (
        f"Of the {counted(tested, 'item')}{WITHOUT_KNOWN * (tested < covered)} that {terms.subject} labelled"
        f"{scope(shown)}, "
        f"at most {percent(contract.error)}{' under each label' if contract.per_class else ''} carry a label that the "
        f"annotators would not give, with {percent(contract.confidence)} confidence "
        f"({counted(answers_used(verdicts), 'blind answer')}, look {terms.look})."
    )
    return RiskOutcome(
        "met", reason, statement, labels_needed=0, kept={each.label: each.threshold for each in kept},
        kept_items=covered, threshold=shown.get(None), coverage=covered / cells.size, precedent=Precedent(kept),
    )  # fmt: skip


def _kept(verdict: Verdict) -> Kept:
    ladder, rung = verdict.walk.ladder, verdict.rung
    return Kept(ladder.label, float(ladder.thresholds[rung]), int(verdict.sample_size[rung]), int(verdict.errors[rung]))


def answers_used(verdicts: list[Verdict]) -> int:
    return sum(int(verdict.used.sum()) for verdict in verdicts)


def shown_threshold(cells: Cells, ladder: Ladder, rung: int) -> float | None:
    """The cut; or, for the rung that keeps everything, the least confidence if every item has one."""
    value = ladder.thresholds[rung]
    least = cells.lowest[ladder.cells].min() if value == -np.inf else value
    return float(least) if np.isfinite(least) else None


def scope(shown: dict[str | None, float | None]) -> str:
    """The words that follow `labelled` in a statement, for thresholds by machine label."""
    if len(shown) > MAX_LABELS_NAMED:
        return f" with one of {len(shown):,} labels at or above that label's certified threshold"
    return " or".join(
        ("" if label is None else f" '{label}'")
        + ("" if value is None else f" with confidence of at least {repr(value).removesuffix('.0')}")
        for label, value in shown.items()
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
            "coverage": (ladder.covered / size).tolist(),
            "n": verdict.sample_size.tolist(),
            "errors": verdict.errors.tolist(),
            "p_value": verdict.p_value.tolist(),
            "level": verdict.level.tolist(),
            "certified": (verdict.passed & (not is_void)).tolist(),
        }
        rows += [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    return rows
