"""Whose labels a period's frame holds beside its source's: a rate's helpers, or a comparison's rivals."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from labelcert import checks
from labelcert.contracts.labeller import Labeller
from labelcert.engine.changes import Changes
from labelcert.engine.frozen import LATE_SHARE, FrozenFrames
from labelcert.engine.grouping import by
from labelcert.engine.history import History
from labelcert.engine.input_checks import label_counts
from labelcert.engine.keys import digest
from labelcert.engine.ledgers import FrameRecord
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.records import Slice
from labelcert.engine.votes import base_for, vote_labels, voters
from labelcert.errors import InputError
from labelcert.words import with_versions


@dataclass(frozen=True)
class Voters:
    frozen: FrozenFrames
    history: History
    changes: Changes
    afresh: Callable[[PlannedTest], str]
    """The words on how to freeze a test's period again."""

    def settled(self, test: PlannedTest, frames: list[FrameRecord], *, is_purged: bool) -> PlannedTest:
        """The test with the voters of the frame that is to serve it, or with the reason why there is none.

        `frames` are those that could serve it but for their voters, oldest first.
        """
        last = self.history.last(test.contract, test.period)
        is_fixed = is_purged or bool(last and last.labels_used)
        if test.contract.compared_with:
            frames = [frame for frame in frames if is_purged or self.frozen.has_predictions(frame)]
            return self._with_rivals(test, frames, is_fixed=is_fixed)
        frozen = [tuple(each.source for each in voters(frame.attributes)) for frame in frames]
        if not (is_fixed and frozen) or test.contract.other_sources in frozen:
            return test
        return test._replace(contract=test.contract.changed(helpers=max(reversed(frozen), key=bool)))

    def _with_rivals(self, test: PlannedTest, frames: list[FrameRecord], *, is_fixed: bool) -> PlannedTest:
        """A frame is frozen again if a rival has changed or was only half loaded, and no answer rests on it yet."""
        wanted, live = test.contract.compared_with, []
        for rival in wanted:
            versions = by(self.frozen.slices_of(test, rival), "model_version", "prompt_version")
            if len(versions) > 1:
                names = checks.listed(with_versions(str(rival.source), [each]) for each in sorted(versions))
                hint = "Name one, with a list in model_version or prompt_version."
                return test._replace(stale_reason=f"labelcert_predictions has {names}. {hint}")
            live.append(next((_as_loaded(rival, own) for own in versions.values()), None))
        meant = [found or own for found, own in zip(live, wanted, strict=True)]
        for frame in reversed(frames):
            frozen = tuple(voters(frame.attributes))
            if len(frozen) != len(wanted) or not all(map(Labeller.covers, meant, frozen)):
                continue
            if (change := self._change(frame, live)) and not is_fixed:
                break
            reason = change and f"{change}, or {self.afresh(test)}."
            return test._replace(contract=test.contract.changed(rivals=frozen), stale_reason=reason)
        if absent := next((own for own, found in zip(wanted, live, strict=True) if not found), None):
            return test._replace(waiting_reason=f"{absent.name} has labelled no item of this period. Load its labels.")
        return test._replace(contract=test.contract.changed(rivals=tuple(live)))

    def _change(self, frame: FrameRecord, live: list[Labeller | None]) -> str | None:
        """How the rivals differ from what they were when the frame's last part was frozen, if that matters."""
        if not self.frozen.has_predictions(frame):
            return None
        parts = self.frozen.parts(frame)
        items, late = sum(part.item_count for part in parts), self.frozen.drift_of(frame).items_outside
        for old, new in zip(map(Labeller._make, json.loads(parts[-1].rivals or "[]")), live, strict=True):
            if new and new.rows == old.rows and new != old:
                return (
                    f"The labels of {old.source} have changed under an unchanged version. Restore them, give them a "
                    "new prompt_version"
                )
            if new and min(new.rows - late, items) - old.rows > LATE_SHARE * items:
                return f"{old.source} had labelled only some of the items when they were frozen. Remove its later rows"
        return None

    def record_of_rivals(self, test: PlannedTest) -> str | None:
        """For a new part."""
        found = [(rival, self.frozen.slices_of(test, rival)) for rival in test.contract.compared_with]
        return json.dumps([_as_loaded(rival, own) if own else rival for rival, own in found]) if found else None

    def vote_labels(self, test: PlannedTest, slices: list[Slice]) -> str | None:
        """For a new part, whose source has these slices. A comparison must tell every label apart."""
        contract, task = test.contract, self.changes.settings.task(test.task)
        if rivals := contract.compared_with:
            listed = sorted(
                label_counts(task, [*slices, *(s for each in rivals for s in self.frozen.slices_of(test, each))])
            )
            if base_for(listed) ** len(rivals) >= 2**63:
                raise InputError(
                    f"contract '{contract.id}': {len(listed):,} labels are too many to compare {len(rivals) + 1} "
                    "labellers at once; split it into contracts with fewer"
                )
            return json.dumps(listed)
        if not contract.other_sources:
            return None
        named = list(filter(None, map(task.key, contract.named_labels)))
        return json.dumps(vote_labels(self.changes.classes(test, slices), named, len(contract.other_sources)))


def _as_loaded(rival: Labeller, slices: list[Slice]) -> Labeller:
    tally = digest(sorted((each.label, each.row_count, each.example_item) for each in slices))
    rows = sum(each.row_count for each in slices)
    return Labeller(rival.source, slices[0].model_version, slices[0].prompt_version, rows, tally)
