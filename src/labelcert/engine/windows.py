"""The parts of earlier periods that a pooled window holds. They are settled when its own period is first frozen."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from labelcert.contracts import Contract
from labelcert.engine.changes import Changes
from labelcert.engine.grouping import by
from labelcert.engine.keys import period_order
from labelcert.engine.ledgers import FrameRecord
from labelcert.engine.planned_test import Part, PlannedTest

_LIKENESS = ("model_version", "prompt_version", "attributes")


def with_windows(
    tests: list[PlannedTest], contracts: list[Contract], frames: list[FrameRecord], changes: Changes
) -> list[PlannedTest]:
    """The tests with their `window_parts`, and an entry for each such part that no test of its contract has.

    `frames` are oldest first, with those that this build freezes. What comes later in an earlier period, such as late
    items or a fresh frame, is left out. So it neither changes a certificate nor gives it another chance.
    """
    declared, records = {contract.id: contract for contract in contracts}, {frame.frame_id: frame for frame in frames}
    series = {
        key: sorted(by(own, "period").values(), key=lambda parts: period_order(parts[0].period))
        for key, own in by((frame for frame in frames if not frame.parent_key), "task", "source").items()
    }

    def window(test: PlannedTest) -> Iterator[int]:
        contract, own, periods = (
            declared[test.contract.id],
            records[test.parts[0].frame_id],
            series[test.task, test.source],
        )
        end, count = bisect_left(periods, period_order(test.period), key=lambda parts: period_order(parts[0].period)), 1
        for parts in reversed(periods[:end]):
            if parts := [part for part in parts if part.freeze_number <= own.freeze_number]:
                if (count := count + 1) > contract.span:
                    return
                yield from _latest_frame(contract, own, parts, changes)

    tests = [t._replace(window_parts=tuple(window(t))) if t.contract.pools_window and t.parts else t for t in tests]
    tested = {(test.contract.id, part) for test in tests for part in test.frame_ids}
    others: dict[Any, PlannedTest] = {}
    for test in tests:
        for frame in (records[part] for part in test.window_parts if (test.contract.id, part) not in tested):
            contract = test.contract.changed(frame=frame.reading)
            others[contract.id, frame.frame_id] = PlannedTest(
                contract, frame.period, purpose="window", parts=(Part.of(frame),)
            )
    return tests + list(others.values())


def _latest_frame(contract: Contract, own: FrameRecord, parts: list[FrameRecord], changes: Changes) -> list[int]:
    """Of one period's parts, those of the newest frame that is like the test's own."""
    firsts = [
        part
        for part in parts
        if not part.first_part
        and all(getattr(part, name) == getattr(own, name) for name in _LIKENESS)
        and (contract.reuse_sample or changes.keeps_annotators(part))
    ]
    reading = contract.of_period(parts[0].period).frame
    first = max(reversed(firsts), key=lambda part: part.reading == reading, default=None)
    return [part.frame_id for part in parts if first and first.frame_id in (part.frame_id, part.first_part)]
