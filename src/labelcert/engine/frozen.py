"""The frames that earlier builds froze, each as its list of parts, held against today's predictions."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from labelcert.contracts import Contract
from labelcert.contracts.labeller import Labeller
from labelcert.engine.grouping import by
from labelcert.engine.ledgers import FrameRecord
from labelcert.engine.planned_test import PlannedTest, Version, version_of
from labelcert.engine.records import Drift, Slice
from labelcert.errors import PARTIAL_BUILD, InputError

LATE_SHARE, MAX_LATE_SHARE = 0.01, 0.1
"""Late items join a frame once they are over the first share of its period. Where that costs a look, each further
top-up waits for that share more, up to the second, so that a trickle of rows cannot use up the level."""

OVERLAP = ""
"""The `content_key` of a drift that compares a period's versions with each other."""


@dataclass(frozen=True)
class FrozenFrames:
    records: list[FrameRecord]
    """Oldest first."""
    slices: list[Slice]
    drift: list[Drift]

    @cached_property
    def first_parts(self) -> dict[Any, list[FrameRecord]]:
        """By task and period. A frame goes by its first part."""
        return by((each for each in self.records if not each.first_part), "task", "period")

    @cached_property
    def _late_parts(self) -> dict[Any, list[FrameRecord]]:
        return by(self.records, "first_part")

    @cached_property
    def _slices(self) -> dict[Any, list[Slice]]:
        return by(self.slices, "task", "period", "source")

    @cached_property
    def _drift(self) -> dict[Any, list[Drift]]:
        return by(self.drift, "content_key", "part_count", "fingerprint", "other_fingerprint")

    @cached_property
    def _by_id(self) -> dict[int, FrameRecord]:
        return {each.frame_id: each for each in self.records}

    def age(self, frame_id: int) -> float:
        """A sort key for parts, with those that are still to be frozen last."""
        return self._by_id[frame_id].freeze_number if frame_id in self._by_id else math.inf

    def periods_of(self, frame_ids: Iterable[int]) -> set[str]:
        return {self._by_id[each].period for each in frame_ids if each in self._by_id}

    def item_count(self, frame_ids: Iterable[int]) -> int:
        return sum(self._by_id[each].item_count for each in frame_ids)

    def parts(self, frame: FrameRecord) -> list[FrameRecord]:
        return [frame, *self._late_parts[frame.frame_id]]

    def slices_of(self, test: PlannedTest, rival: Labeller | None = None) -> list[Slice]:
        """Today's predictions for the test's period, by its own labeller or by a rival."""
        labeller = rival or test.labeller
        return list(filter(labeller.covers, self._slices[test.task, test.period, labeller.source]))

    def has_predictions(self, frame: FrameRecord) -> bool:
        """Whether its version still labels some item of its period."""
        return version_of(frame) in self._fingerprints(frame.task, frame.period, frame.source)

    def drift_of(self, frame: FrameRecord) -> Drift:
        """For a frame that `has_predictions`."""
        parts, live = self.parts(frame), self._fingerprints(frame.task, frame.period, frame.source)
        own = live[version_of(frame)]
        key = (frame.content_key, len(parts), own, live.total() - own)
        return Drift(*key) if own == sum(part.fingerprint for part in parts) else self._compared(key)

    def overlap(self, task: str, period: str, source: str | None) -> Drift:
        """Its `items_relabelled` are the items that have labels from two versions."""
        live = self._fingerprints(task, period, source)
        key = (OVERLAP, 0, min(live.values(), default=0), live.total() - min(live.values(), default=0))
        return self._compared(key) if len(live) > 1 else Drift(*key)

    def _compared(self, key: tuple[str, int, int, int]) -> Drift:
        if not (found := self._drift[key]):
            raise InputError(PARTIAL_BUILD)
        return found[0]

    def _fingerprints(self, task: str, period: str, source: str | None) -> Counter[Version]:
        found: Counter[Version] = Counter()
        for each in self._slices[task, period, source]:
            found[version_of(each)] += each.fingerprint
        return found


def parts_tested(contract: Contract, sizes: list[int]) -> int:
    """How many of a frame's parts, which have these sizes, the contract tests. No answer bears on it."""
    count, tested, late, top_ups = 1, sizes[0], 0, 1
    for number, size in enumerate(sizes[1:] if contract.grows else (), start=2):
        late += size
        if late > min(LATE_SHARE * top_ups, MAX_LATE_SHARE) * (tested + late):
            count, tested, late, top_ups = number, tested + late, 0, top_ups + contract.pays_for_looks
    return count
