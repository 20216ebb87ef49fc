"""A contract's certificate on one period, from the state of each of its tiers."""

from datetime import datetime, timezone

from labelcert.confidences import mistaken_score, spreads_of
from labelcert.engine.decisions import Rule
from labelcert.engine.ledgers import Certificate
from labelcert.engine.period import Evaluation, PeriodResult
from labelcert.engine.rules import as_columns
from labelcert.engine.tier import Tier


def certificate(tiers: list[Tier], last: Certificate | None) -> Certificate:
    """`last` is its last entry in the history. It is returned if nothing has changed."""
    first, final = tiers[0], tiers[-1]
    test, contract = first.test, first.test.contract
    outcome = contract.combine([tier.summary for tier in tiers])
    is_met, items = outcome.status == "met", first.frame.cells.size if first.frame else None
    kept = sum(tier.summary.kept_items for tier in tiers) if is_met else 0
    look = max((tier.evaluation.look for tier in tiers if tier.evaluation), key=lambda look: look.look, default=None)
    causes = final.evaluation.inputs.causes if final.evaluation else ()
    found = Certificate(
        certificate_key=f"{contract.id}/{test.period}",
        contract_id=contract.id,
        task=test.task,
        period=test.period,
        kind=contract.kind,
        source=", ".join(contract.source) or None,
        status=outcome.status,
        reason=" ".join([*filter(None, [test.note]), *causes, *_score_warning(first), outcome.reason, *final.notes]),
        statement=" ".join(filter(None, [outcome.statement, test.assumptions])) if is_met else None,
        threshold=first.summary.threshold if is_met else None,
        coverage=(kept / items if items else 0.0) if contract.keeps_labels else None,
        items_kept=kept if contract.keeps_labels else None,
        items_in_frame=items,
        items_outside_frame=test.items_outside,
        items_known=first.known_items,
        labels_used=outcome.labels_used,
        labels_needed=outcome.labels_needed and outcome.labels_needed * contract.annotators_per_item,
        confidence=contract.confidence,
        look=look.look if look else None,
        level=look.level * len(contract.source) if look else None,
        model_version=test.model_version or None,
        prompt_version=test.prompt_version or None,
        revision=last.revision + 1 if last else 1,
        recorded_at=datetime.now(timezone.utc).replace(microsecond=0, tzinfo=None),
        **contract.certificate_columns(),
    )
    return last if last and found._replace(revision=last.revision, recorded_at=last.recorded_at) == last else found


def _score_warning(tier: Tier) -> list[str]:
    if not tier.frame or not tier.test.contract.keeps_labels:
        return []
    return list(filter(None, [mistaken_score(spreads_of(tier.frame.cells))]))


def rules(tier: Tier, certificate: Certificate) -> list[Rule]:
    """Unless the whole contract is met, they keep nothing."""
    test, frame = tier.test, tier.frame
    if not frame or not test.contract.keeps_labels:
        return []
    return [
        Rule(
            test.contract.id,
            test.task,
            test.period,
            str(test.source),
            test.tier,
            test.test_key,
            frame.header.frame_id,
            str(test.model_version),
            str(test.prompt_version),
            spelling,
            frame.label_of(spelling),
            *as_columns(tier.rules.get(spelling) if certificate.status == "met" else None),
            next_source=test.contract.source[test.tier] if tier.summary.is_closed else None,
            revision=certificate.revision,
        )
        for spelling in frame.code_of_spelling
    ]


def with_next_step(evaluation: Evaluation, period: PeriodResult, budget: int) -> str:
    """The reason of an insufficient contract that draws its own sample, led by what it waits for."""
    contract, outcome, checkpoint = evaluation.inputs.contract, evaluation.outcome, evaluation.look.sample_size
    if not len(outcome.wants) and not evaluation.lacks_budget:
        return " ".join(filter(None, [contract.awaited_budget(outcome, checkpoint, budget), outcome.reason]))
    needed, hint = (outcome.labels_needed or 0) * contract.annotators_per_item, contract.budget_hint(checkpoint)
    if not period.open_requests or not len(outcome.wants):
        more = f" by about {needed:,}" if needed else ""
        return (
            f"labelcert_budget ({budget:,}) has nothing left for this contract; raise it{more}{hint}. {outcome.reason}"
        )
    shortfall = needed - period.budget_left
    short = f" The budget falls short by about {shortfall:,}; raise labelcert_budget from {budget:,}{hint}."
    return f"Have the queue answered. {outcome.reason}{short * (shortfall > 0 and not outcome.is_guess)}"
