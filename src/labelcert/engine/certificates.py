"""A contract's certificate on one period, from the state of each of its tiers."""

import json
from datetime import datetime, timezone

from labelcert.confidences import mistaken_score, spreads_of
from labelcert.engine.decisions import Rule
from labelcert.engine.keys import period_order
from labelcert.engine.ledgers import Certificate
from labelcert.engine.period import Evaluation, PeriodResult
from labelcert.engine.periods import WHOLE
from labelcert.engine.rules import as_columns
from labelcert.engine.tier import Tier
from labelcert.words import counted


def certificate(tiers: list[Tier], last: Certificate | None) -> Certificate:
    """`last` is its last entry in the history. It is returned if nothing has changed."""
    first, final = tiers[0], tiers[-1]
    test, contract = first.test, first.test.contract
    outcome = contract.combine([tier.summary for tier in tiers])
    is_met, framed = outcome.status == "met", [tier for tier in tiers if tier.test.tier == 1 and tier.frame]
    items = sum(tier.frame.cells.size for tier in framed if tier.frame) or None
    parts = sorted(part for tier in framed for part in tier.test.frame_ids)
    is_single, windows = not test.is_one_of_versions, [tier.window for tier in tiers if tier.window]
    kept = sum(tier.summary.kept_items for tier in tiers) if is_met else 0
    look = max((tier.evaluation.look for tier in tiers if tier.evaluation), key=lambda look: look.look, default=None)
    causes = final.evaluation.inputs.causes if final.evaluation else ()
    notes = final.notes if is_single else [note for tier in tiers for note in tier.notes]
    notes = [*notes, *_unsampled_segments(first, final)]
    remarks = dict.fromkeys(tier.test.note for tier in tiers if tier.test.note and tier.test.tier == 1)
    found = Certificate(
        certificate_key=f"{contract.id}/{test.period}",
        contract_id=contract.id,
        task=test.task,
        period=test.period,
        kind=contract.kind,
        source=contract.source_names,
        status=outcome.status,
        reason=" ".join([*remarks, *causes, *_score_warning(first), outcome.reason, *dict.fromkeys(notes)]),
        statement=" ".join(filter(None, [outcome.statement, test.assumptions])) if is_met else None,
        threshold=first.summary.threshold if is_met and is_single else None,
        coverage=(kept / items if items else 0.0) if contract.keeps_labels else None,
        items_kept=kept if contract.keeps_labels else None,
        items_in_frame=items,
        items_outside_frame=sum(tier.test.items_outside for tier in tiers if tier.test.tier == 1),
        items_known=sum(tier.known_items or 0 for tier in framed) if framed else None,
        first_period=min((period for period, _ in windows), key=period_order, default=None),
        items_in_window=sum(size for _, size in windows) or None,
        parts=json.dumps(parts) if len(parts) > 1 else None,
        summary=outcome.summary if contract.other_sources else None,
        labels_used=outcome.labels_used,
        labels_needed=outcome.labels_needed and outcome.labels_needed * contract.annotators_per_item,
        confidence=contract.confidence,
        look=look.look if look else None,
        level=look.level * contract.tested_tiers if look else None,
        model_version=(is_single and test.model_version) or None,
        prompt_version=(is_single and test.prompt_version) or None,
        revision=last.revision + 1 if last else 1,
        recorded_at=datetime.now(timezone.utc).replace(microsecond=0, tzinfo=None),
        **contract.certificate_columns(),
    )
    return last if last and found._replace(revision=last.revision, recorded_at=last.recorded_at) == last else found


def _unsampled_segments(first: Tier, final: Tier) -> list[str]:
    if not (first.test.is_first_stage and first.frame and final.frame):
        return []
    count = len(first.frame.cells.segments) - len(final.frame.cells.segments)
    return [f"The first stage drew no item of {counted(count, 'further segment')}; raise machine_budget."] * (count > 0)


def _score_warning(tier: Tier) -> list[str]:
    if not tier.frame or not tier.test.contract.keeps_labels:
        return []
    return list(filter(None, [mistaken_score(spreads_of(tier.frame.cells))]))


def rules(tier: Tier, certificate: Certificate) -> list[Rule]:
    """Unless the whole contract is met, they keep nothing."""
    test, frame = tier.test, tier.frame
    if not frame or not (test.contract.keeps_labels or tier.summary.is_closed):
        return []
    spellings: list[str | None] = [None] if test.is_first_stage else [*frame.code_of_spelling]
    return [
        Rule(
            test.contract.id,
            test.task,
            test.period,
            str(test.source),
            test.tier,
            str(test.model_version),
            str(test.prompt_version),
            spelling,
            None if spelling is None else frame.label_of(spelling),
            *as_columns(tier.rules.get(str(spelling)) if certificate.status == "met" else None),
            test_key=test.test_key,
            frame_id=frame_id,
            next_source=test.contract.source[test.tier] if tier.summary.is_closed else None,
            revision=certificate.revision,
            sampled_below=tier.outcome.sampled_below,
            tie_pieces=tier.outcome.tie_pieces,
        )
        for frame_id in test.frame_ids
        for spelling in spellings
    ]


def late_items(count: int, grown: Tier) -> str:
    """The note on a certificate that stands for the earlier items alone."""
    start = f"It does not cover {counted(count, 'late item')}"
    if grown.is_waiting:
        return f"{start} yet; have the queue answered."
    if grown.outcome.status == "met":
        return (
            f"{start}, since a certificate for all would keep fewer labels. Review them, or raise this period's budget."
        )
    return f"{start}. With them the period is {grown.outcome.status}: {grown.outcome.reason}"


def with_next_step(evaluation: Evaluation, period: PeriodResult, budget: int) -> str:
    """The reason of an insufficient contract that draws its own sample, led by what it waits for."""
    contract, outcome, checkpoint = evaluation.inputs.contract, evaluation.outcome, evaluation.look.sample_size
    if not len(outcome.wants) and not evaluation.lacks_budget:
        return " ".join(filter(None, [contract.awaited_budget(checkpoint, budget), outcome.reason]))
    needed, hint = (outcome.labels_needed or 0) * contract.annotators_per_item, contract.budget_hint(checkpoint)
    hint = f"{'' if evaluation.inputs.test.period == WHOLE else ' for this period'}{hint}"
    if not period.waits_for(evaluation):
        more = f" by about {needed:,}" if needed else ""
        return (
            f"labelcert_budget ({budget:,}) has nothing left for this contract; raise it{more}{hint}. {outcome.reason}"
        )
    shortfall = needed - period.budget_left
    short = f" The budget falls short by about {shortfall:,}; raise labelcert_budget from {budget:,}{hint}."
    return f"Have the queue answered. {outcome.reason}{short * (shortfall > 0 and not outcome.is_guess)}"
