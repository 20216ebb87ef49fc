"""The order of a new frame: an earlier one's, with the answers that came with it, or a fresh one."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from labelcert.contracts import Contract
from labelcert.engine.changes import Changes
from labelcert.engine.frozen import FrozenFrames
from labelcert.engine.grouping import by
from labelcert.engine.keys import digest
from labelcert.engine.ledgers import FrameRecord
from labelcert.engine.planned_test import Part, PlannedTest, version_of
from labelcert.engine.records import Slice
from labelcert.engine.votes import has_rivals


@dataclass(frozen=True)
class Orders:
    contracts: list[Contract]
    frozen: FrozenFrames
    changes: Changes

    @cached_property
    def _slices(self) -> dict[Any, list[Slice]]:
        return by(self.frozen.slices, "period")

    @cached_property
    def _frames(self) -> dict[Any, list[FrameRecord]]:
        return by(self.frozen.records, "period")

    def first_part(self, test: PlannedTest, seed: str, row_count: int) -> Part:
        """The first part of a new frame of the test's version, still without its id."""
        part, frames = Part(0, str(test.model_version), str(test.prompt_version), ""), self._earlier(test, seed)
        sharers = [c for c in self.contracts if (c.task, c.source[:1]) == (test.task, test.contract.source[:1])]
        may_reuse = all(c.reuse_sample for c in sharers if c.of_period(test.period).frame == test.reading)
        if not (donor := self._donor(test, frames, may_reuse=may_reuse)):
            is_first = not self.frozen.first_parts[test.task, test.period]
            return part._replace(salt=self._salt(test, seed), loads_before=0 if is_first else self.changes.loads)
        return part._replace(
            salt=donor.salt,
            donor_id=donor.frame_id,
            loads_before=0 if may_reuse else donor.loads_before,
            outgrown_loads=self.changes.loads if self._has_outgrown(donor, test, row_count) else donor.outgrown_loads,
            is_reused=bool(donor.is_reused) or donor is not self._donor(test, frames, may_reuse=False),
        )

    def _earlier(self, test: PlannedTest, seed: str) -> list[FrameRecord]:
        frames = self.frozen.first_parts[test.task, test.period]
        return [frame for frame in frames if frame.parent_key is None and frame.seed == seed]

    def _salt(self, test: PlannedTest, seed: str) -> str:
        """The tasks that one build freezes for a period share it, and so ask about the same items.

        Versions that divide a period's items each have their own, since one may later take over the other's items.
        """
        slices, own = self._slices[test.period], (test.task, test.source)
        present = sorted(by(slices, "source", "model_version", "prompt_version"))
        counter = len({frame.salt for frame in self._frames[test.period]})
        versions = sorted(by(by(slices, "task", "source")[own], "model_version", "prompt_version"))
        overlaps = self.frozen.overlap(test.task, test.period, test.source).items_relabelled
        place = 0 if overlaps else versions.index(version_of(test))
        return digest(
            seed,
            min(each.task for each in slices),
            test.period,
            present,
            counter,
            test.parent_key,
            *[place] * bool(place),
        )

    def _donor(self, test: PlannedTest, frames: list[FrameRecord], *, may_reuse: bool) -> FrameRecord | None:
        """The frame whose order the new one keeps.

        If any label has changed, or the choice of annotators, every new frame gets a fresh random order. The change
        may have been fitted to the old order's sample. So may a helper or a rival, whatever its frames held.
        And a comparison's answers may have chosen this labeller.
        """
        own = [frame for frame in frames if frame.source == test.source]
        exposed = {frame.salt for frame in own if has_rivals(frame.attributes) or not self._is_unchanged(frame, test)}
        has_voters = test.contract.other_sources or test.contract.compared_with
        unexposed = [frame for frame in own if frame.salt not in exposed and not has_voters]
        donors = (own or frames) if may_reuse else unexposed
        return donors[-1] if donors and not test.parent_key else None

    def _has_outgrown(self, donor: FrameRecord, test: PlannedTest, row_count: int) -> bool:
        if _has_same_labeller(donor, test):
            return bool(self.frozen.drift_of(donor).items_outside) or len(self.frozen.parts(donor)) > 1
        return row_count > donor.item_count

    def _is_unchanged(self, frame: FrameRecord, test: PlannedTest) -> bool:
        if not _has_same_labeller(frame, test) or not self.changes.keeps_annotators(frame):
            return False
        drift = self.frozen.drift_of(frame)
        return not drift.items_changed and not drift.items_removed


def _has_same_labeller(frame: FrameRecord, test: PlannedTest) -> bool:
    return frame.source == test.source and version_of(frame) == version_of(test)
