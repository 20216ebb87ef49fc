"""Which tests are one and the same chance to pass, and which earlier test stands while its frame is topped up."""

from collections.abc import Iterator
from dataclasses import dataclass

from labelcert.engine.frame_choice import FrameChooser
from labelcert.engine.keys import digest, key_of_test, key_with_parts
from labelcert.engine.planned_test import PlannedTest


@dataclass(frozen=True)
class Identity:
    chooser: FrameChooser
    begun: set[str]
    """The tests that have spent a look."""

    def with_key(self, test: PlannedTest) -> PlannedTest:
        """Further parts make another test, except where that is no further chance to pass."""
        if not test.parts or test.purpose == "window":
            return test
        contract, chooser = test.contract.as_first_stage() if test.is_first_stage else test.contract, self.chooser
        left_out, aliases = chooser.settings.leave_out_annotators, chooser.settings.task(test.task).aliases
        first, *others = *test.frame_ids, *sorted(test.window_parts)
        key, unaliased = (
            key_with_parts(key_of_test(contract, first, left_out, names), others * contract.pays_for_looks)
            for names in (aliases, {})
        )
        periods = {test.period, *chooser.frozen.periods_of(test.window_parts)}
        slices = [each for period in periods for each in chooser.frozen.slices_of(test._replace(period=period))]
        if aliases and key not in self.begun and not chooser.changes.merges_labels(test, slices, periods):
            key = unaliased
        task = chooser.settings.task(test.task).for_frame(test.parts[0].aliases)
        reread = digest(key, task.separator, sorted(task.listed or ()))
        is_reread = reread in self.begun or chooser.changes.rereads_labels(test, slices)
        return test._replace(test_key=reread if is_reread else key)

    def standing(self, test: PlannedTest) -> Iterator[PlannedTest]:
        """The test as it was last met, if its frame has grown since."""
        if len(test.parts) < 2 or not test.contract.pays_for_looks or test.stale_reason:
            return
        last = self.chooser.history.last(test.contract, test.period, "met")
        covered = last and (last.frame_ids or test.frame_ids[:1])
        parts = tuple(part for part in test.parts if part.frame_id in (covered or ()))
        if last and 0 < len(parts) < len(test.parts):
            standing = self.with_key(test.with_parts(parts)._replace(purpose="standing"))
            if standing.test_key in self.begun:
                yield standing
