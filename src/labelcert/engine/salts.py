"""Whether a new frame may keep an earlier order, and the answers that came with it."""

from collections.abc import Callable
from dataclasses import dataclass

from labelcert.engine.ledgers import FrameRecord
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.records import Drift


@dataclass(frozen=True)
class EarlierFrames:
    """Those of a task and period under one seed, oldest first, without those of later tiers."""

    frames: list[FrameRecord]
    drift_of: Callable[[FrameRecord], Drift]
    """How today's predictions differ from a frame of the same source and versions."""
    has_same_annotators: Callable[[FrameRecord], bool]

    def donor(self, test: PlannedTest, *, may_reuse: bool) -> FrameRecord | None:
        """The frame whose order the new one keeps.

        If any label has changed, or the choice of annotators, every new frame gets a fresh random order. The change
        may have been fitted to the old order's sample.
        """
        own = [frame for frame in self.frames if frame.source == test.source]
        exposed = {frame.salt for frame in own if not self._is_unchanged(frame, test)}
        donors = (own or self.frames) if may_reuse else [frame for frame in own if frame.salt not in exposed]
        return donors[-1] if donors and not test.parent_key else None

    def has_outgrown(self, donor: FrameRecord, test: PlannedTest, row_count: int) -> bool:
        if _has_same_labeller(donor, test):
            return bool(self.drift_of(donor).items_outside)
        return row_count > donor.item_count

    def _is_unchanged(self, frame: FrameRecord, test: PlannedTest) -> bool:
        if not _has_same_labeller(frame, test) or not self.has_same_annotators(frame):
            return False
        drift = self.drift_of(frame)
        return not drift.items_changed and not drift.items_removed


def _has_same_labeller(frame: FrameRecord, test: PlannedTest) -> bool:
    return all(getattr(frame, name) == getattr(test, name) for name in ("source", "model_version", "prompt_version"))
