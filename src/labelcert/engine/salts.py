"""Whether a new frame may keep an earlier order, and the answers that came with it."""

from collections.abc import Callable
from dataclasses import dataclass

from labelcert.engine.slot import Slot
from labelcert.outcome import Row


@dataclass(frozen=True)
class Lineage:
    """The earlier frames of a task and period under one seed, oldest first, without those of later tiers."""

    frames: list[Row]
    drift_of: Callable[[Row], Row]
    """How today's predictions differ from a frame of the same source and versions."""
    has_same_annotators: Callable[[Row], bool]

    def donor(self, slot: Slot, *, may_reuse: bool) -> Row | None:
        """The frame whose salt the new one keeps.

        One changed frame spoils its salt for all, since the labels, or the choice of annotators, may have been fitted
        to that order's sample.
        """
        own = [frame for frame in self.frames if frame["source"] == slot.source]
        spoiled = {frame["salt"] for frame in own if not self._is_unchanged(frame, slot)}
        donors = (own or self.frames) if may_reuse else [frame for frame in own if frame["salt"] not in spoiled]
        return donors[-1] if donors and not slot.parent_key else None

    def has_outgrown(self, donor: Row, slot: Slot, row_count: int) -> bool:
        if _has_same_labeller(donor, slot):
            return bool(self.drift_of(donor)["items_outside"])
        return bool(row_count > donor["item_count"])

    def _is_unchanged(self, frame: Row, slot: Slot) -> bool:
        if not _has_same_labeller(frame, slot) or not self.has_same_annotators(frame):
            return False
        drift = self.drift_of(frame)
        return not drift["items_changed"] and not drift["items_removed"]


def _has_same_labeller(frame: Row, slot: Slot) -> bool:
    return all(frame[name] == getattr(slot, name) for name in ("source", "model_version", "prompt_version"))
