"""A cascade's certificate. Each tier's kept labels meet the target, so all of them together do."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from labelcert.contracts.outcome import Outcome, TierOutcome
from labelcert.contracts.selective_risk.certificate import WITHOUT_KNOWN
from labelcert.words import percent

if TYPE_CHECKING:
    from labelcert.contracts.selective_risk import SelectiveRisk


def cascade_outcome(contract: "SelectiveRisk", tiers: Sequence[TierOutcome]) -> Outcome:
    last, used = tiers[-1], sum(tier.outcome.labels_used for tier in tiers)
    for tier in tiers:
        if tier.outcome.status in ("stale", "violated"):
            return Outcome(tier.outcome.status, f"{tier.source}: {tier.outcome.reason}", labels_used=used)
    kept = sum(tier.kept_items for tier in tiers)
    steps = [f"{tier.source} keeps {tier.kept_items:,} items." for tier in tiers if tier.is_closed]
    steps += [
        f"{tier.source} ran out of budget first; to try it again, raise labelcert_budget and change `frame`."
        for tier in tiers
        if tier.is_closed and not tier.kept_items and tier.outcome.status != "infeasible"
    ]
    if last.is_handing_on:
        steps.append(f"Build again once {contract.source[len(tiers)]} has labelled the items in labelcert_escalations.")
    elif not last.is_closed:
        steps.append(f"{last.source}: {last.outcome.reason}")
    if not kept:
        is_final = len(tiers) == len(contract.source) and last.outcome.status == "infeasible"
        needed = None if last.is_closed else last.outcome.labels_needed
        return Outcome("infeasible" if is_final else "insufficient", " ".join(steps), None, used, needed)
    parts = "; ".join(_part(tier) for tier in tiers if tier.kept_items)
    look = max(tier.look for tier in tiers if tier.look)
    certified = sum(tier.certified_items for tier in tiers)
    statement = (
        f"Of the {certified:,} items{WITHOUT_KNOWN * (certified < kept)} that the cascade keeps ({parts}), "
        f"at most {percent(contract.error)} carry a label that the annotators would not give, with "
        f"{percent(contract.confidence)} confidence ({used:,} blind answers, look {look})."
        f"{contract.missing_assumption(sum(tier.outcome.missing for tier in tiers))}"
    )
    return Outcome("met", " ".join(steps), statement, used, 0)


def _part(tier: TierOutcome) -> str:
    scope = "" if tier.threshold is None else f" with confidence of at least {tier.threshold!r}"
    return f"{tier.certified_items:,} that {tier.subject} labelled{scope}"
