"""A slot as a build leaves it, and the rows and words that follow from that alone."""

from dataclasses import dataclass, field
from functools import cached_property

from labelcert.engine.rules import Rules, cells_kept_by
from labelcert.engine.slot import Slot
from labelcert.engine.tallies import Frame
from labelcert.engine.trial import known_cells
from labelcert.frame import Bools
from labelcert.outcome import Outcome, Row


@dataclass(frozen=True)
class Tier:
    """A contract that is no cascade has one."""

    slot: Slot
    outcome: Outcome
    frame: Frame | None = None
    look: Row = field(default_factory=dict)
    rules: Rules = field(default_factory=dict)
    """The thresholds in force."""
    frozen_rules: Rules | None = None
    """In a closed tier of a cascade, the thresholds below which the next tier labels."""

    @property
    def is_closed(self) -> bool:
        return self.frozen_rules is not None

    @cached_property
    def kept_items(self) -> int:
        return self._count(cells_kept_by(self.frame, self.rules)) if self.frame else 0

    @property
    def known_items(self) -> int | None:
        return self._count(known_cells(self.slot.contract, self.frame.cells)) if self.frame else None

    @property
    def certified_items(self) -> int:
        """The kept items that the test speaks for."""
        if not self.frame:
            return 0
        return self._count(cells_kept_by(self.frame, self.rules) & ~known_cells(self.slot.contract, self.frame.cells))

    def _count(self, which: Bools) -> int:
        return int(self.frame.cells.items[which].sum()) if self.frame else 0

    @property
    def item_count(self) -> int | None:
        return self.frame.cells.size if self.frame else None


def untested(slot: Slot, frame: Frame | None) -> Tier:
    """The tier of a slot that is stale or has no frame."""
    if slot.stale_reason:
        return Tier(slot, Outcome("stale", slot.stale_reason), frame)
    escalations = f"{slot.source} must first label every item that labelcert_escalations lists for it."
    return Tier(slot, Outcome("insufficient", slot.waiting_reason or escalations), frame)


def with_next_step(tier: Tier, budget: int, budget_left: int, *, is_asking: bool) -> str:
    """The reason of an insufficient contract that draws its own sample, led by what it waits for."""
    contract, outcome, size = tier.slot.contract, tier.outcome, tier.look["sample_size"]
    if contract.method == "split" and not len(outcome.wants):
        step = f"Its next checkpoint is {2 * size:,} items, which its part of labelcert_budget ({budget:,}) must cover."
        return f"{step} {outcome.reason}"
    if not len(outcome.wants) and not outcome.lacks_budget:
        return outcome.reason
    needed = (outcome.labels_needed or 0) * contract.annotators_per_item
    is_growing = contract.kind == "ppi" and not contract.sample_size
    pin = f", and set `sample_size: {size}` so that the sample does not grow with it" if is_growing else ""
    if not is_asking:
        more = f" by about {needed:,}" if needed else ""
        return (
            f"labelcert_budget ({budget:,}) has nothing left for this contract; raise it{more}{pin}. {outcome.reason}"
        )
    is_guess = contract.is_sequential and not outcome.labels_used
    short = f" The budget falls short by about {needed - budget_left:,}; raise labelcert_budget from {budget:,}{pin}."
    return f"Have the queue answered. {outcome.reason}{short * (needed > budget_left and not is_guess)}"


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
            "tier_threshold": (tier.frozen_rules or tier.rules).get(spelling),
            "threshold": tier.rules.get(spelling) if is_kept else None,
        }
        for spelling in frame.code_of_spelling
    ]
