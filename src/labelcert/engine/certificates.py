"""A contract's certificate on one period, from the state of each of its tiers."""

from labelcert.engine.rules import KEEP_ALL
from labelcert.engine.tier import Tier
from labelcert.outcome import Outcome, Row
from labelcert.risk.certificate import WITHOUT_KNOWN
from labelcert.words import percent


def certificate(tiers: list[Tier], causes: list[str], notes: list[str]) -> Row:
    """`causes` come before the outcome's reason, and `notes` after it."""
    first = tiers[0]
    slot, contract = first.slot, first.slot.contract
    outcome = _cascade(tiers) if len(contract.source) > 1 else first.outcome
    is_risk, is_met = contract.kind == "selective_risk", outcome.status == "met"
    kept = sum(tier.kept_items for tier in tiers) if is_met else 0
    look = max((tier.look for tier in tiers if tier.look), key=lambda look: look["look"], default={})
    design = "external" if contract.is_external else contract.design
    return {
        "certificate_key": f"{contract.id}/{slot.period}",
        "contract_id": contract.id,
        "task": contract.task,
        "period": slot.period,
        "kind": contract.kind,
        "source": ", ".join(contract.source) or None,
        "status": outcome.status,
        "reason": " ".join([*filter(None, [slot.note]), *causes, outcome.reason, *notes]),
        "statement": " ".join(filter(None, [outcome.statement, slot.assumptions])) if is_met else None,
        "threshold": _threshold(first) if is_met else None,
        "coverage": (kept / first.item_count if first.item_count else 0.0) if is_risk else None,
        "items_kept": kept if is_risk else None,
        "items_in_frame": first.item_count,
        "items_outside_frame": slot.items_outside,
        "items_known": first.known_items,
        "labels_used": outcome.labels_used,
        "labels_needed": outcome.labels_needed and outcome.labels_needed * contract.annotators_per_item,
        "error": contract.error if is_risk else None,
        "confidence": contract.confidence,
        "method": contract.method if is_risk else design if contract.kind == "ppi" else None,
        "look": look.get("look"),
        "level": look["level"] * len(contract.source) if look else None,
        "model_version": slot.model_version or None,
        "prompt_version": slot.prompt_version or None,
    }


def _threshold(tier: Tier) -> float | None:
    if not tier.is_closed:
        return getattr(tier.outcome, "threshold", None)
    frozen = {rule for rule in tier.rules.values() if rule is not None}
    return min(frozen) if frozen and frozen != {KEEP_ALL} and not tier.slot.contract.per_class else None


def _cascade(tiers: list[Tier]) -> Outcome:
    """Each tier's kept labels meet the target, so all of them together do."""
    contract, last = tiers[0].slot.contract, tiers[-1]
    used = sum(tier.outcome.labels_used for tier in tiers)
    for tier in tiers:
        if tier.outcome.status in ("stale", "violated"):
            return Outcome(tier.outcome.status, f"{tier.slot.source}: {tier.outcome.reason}", labels_used=used)
    kept = sum(tier.kept_items for tier in tiers)
    steps = [f"{tier.slot.source} keeps {tier.kept_items:,} items." for tier in tiers if tier.is_closed]
    steps += [
        f"{tier.slot.source} ran out of budget first; to try it again, raise labelcert_budget and change `frame`."
        for tier in tiers
        if tier.is_closed and not tier.kept_items and tier.outcome.status != "infeasible"
    ]
    is_handing_on = last.frozen_rules is not None and set(last.frozen_rules.values()) != {KEEP_ALL}
    if is_handing_on:
        next_source = contract.source[last.slot.tier]
        steps.append(f"Build again once {next_source} has labelled the items in labelcert_escalations.")
    elif not last.is_closed:
        steps.append(f"{last.slot.source}: {last.outcome.reason}")
    if not kept:
        is_final = last.slot.is_last_tier and last.outcome.status == "infeasible"
        needed = None if last.is_closed else last.outcome.labels_needed
        return Outcome("infeasible" if is_final else "insufficient", " ".join(steps), None, used, needed)
    parts = "; ".join(_part(tier) for tier in tiers if tier.kept_items)
    look = max(tier.look["look"] for tier in tiers if tier.look)
    certified = sum(tier.certified_items for tier in tiers)
    statement = (
        f"Of the {certified:,} items{WITHOUT_KNOWN * (certified < kept)} that the cascade keeps ({parts}), "
        f"at most {percent(contract.error)} carry a label that the annotators would not give, with "
        f"{percent(contract.confidence)} confidence ({used:,} blind answers, look {look})."
    )
    return Outcome("met", " ".join(steps), statement, used, 0)


def _part(tier: Tier) -> str:
    threshold = _threshold(tier)
    scope = "" if threshold is None else f" with confidence of at least {threshold!r}"
    return f"{tier.certified_items:,} that {tier.slot.subject} labelled{scope}"
