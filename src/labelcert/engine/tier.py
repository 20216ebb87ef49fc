"""A slot as a build leaves it, and the rows and words that follow from that alone."""

from dataclasses import dataclass, field

from labelcert.engine.rules import Rules
from labelcert.engine.slot import Slot
from labelcert.engine.tallies import Frame
from labelcert.outcome import Outcome, Row


@dataclass(frozen=True)
class Tier:
    """A contract that is no cascade has one."""

    slot: Slot
    outcome: Outcome
    frame: Frame | None = None
    look: Row = field(default_factory=dict)
    rules: Rules = field(default_factory=dict)
    kept_items: int = 0
    is_closed: bool = False

    @property
    def item_count(self) -> int | None:
        return self.frame.cells.size if self.frame else None


def untested(slot: Slot, frame: Frame | None) -> Tier:
    """The tier of a slot that is stale or has no frame."""
    if slot.stale_reason:
        return Tier(slot, Outcome("stale", slot.stale_reason), frame)
    escalations = f"{slot.source} must first label every item that labelcert_escalations lists for it."
    return Tier(slot, Outcome("insufficient", slot.waiting_reason or escalations), frame)


def shortfall(tier: Tier, budget: int, budget_left: int) -> list[str]:
    """What stands between an insufficient contract and the answers that it needs."""
    contract, size = tier.slot.contract, tier.look["sample_size"]
    is_guess = contract.is_sequential and not tier.outcome.labels_used and len(tier.outcome.wants)
    if contract.is_external or is_guess:
        return []
    if contract.method == "split" and not len(tier.outcome.wants):
        return [
            f"Its next checkpoint is {2 * size:,} items, which its part of labelcert_budget ({budget:,}) must cover."
        ]
    missing = (tier.outcome.labels_needed or 0) * contract.annotators_per_item - budget_left
    if missing <= 0:
        return []
    is_growing = contract.kind == "ppi" and not contract.sample_size
    pin = f", and set `sample_size: {size}` so that the sample does not grow with it" if is_growing else ""
    return [f"The budget falls short by about {missing:,}; raise labelcert_budget from {budget:,}{pin}."]


def stale_rates(tier: Tier) -> list[Row]:
    """Rows without numbers, so that a stale period shows as a gap and not as its old rate."""
    slot, frame = tier.slot, tier.frame
    labels = ("mean",) if slot.contract.score_range else frame.cells.labels if frame else ()
    return [slot.names | {"segment": "all", "label": label, "labels_used": 0, "status": "stale"} for label in labels]


def rule_rows(tier: Tier, *, is_kept: bool) -> list[Row]:
    """The rows of `labelcert_int_rules`. Unless the whole contract is met, they keep nothing."""
    slot, frame = tier.slot, tier.frame
    if not frame:
        return []
    common = slot.names | {
        "tier": slot.tier,
        "frame_id": slot.frame_id,
        "model_version": slot.model_version,
        "prompt_version": slot.prompt_version,
        "next_source": slot.contract.source[slot.tier] if tier.is_closed else None,
        "is_last_certified": False,
    }
    return [
        common
        | {
            "spelling": spelling,
            "label": frame.label_of(spelling),
            "tier_threshold": tier.rules.get(spelling),
            "threshold": tier.rules.get(spelling) if is_kept else None,
        }
        for spelling in frame.code_of_spelling
    ]
