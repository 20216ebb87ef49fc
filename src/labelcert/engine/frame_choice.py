"""Which frame serves a contract on a period and tier, and which of its parts this build must freeze."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from labelcert import checks
from labelcert.contracts import Contract
from labelcert.engine.changes import Changes
from labelcert.engine.frozen import LATE_SHARE, FrozenFrames, parts_tested
from labelcert.engine.grouping import by
from labelcert.engine.history import History
from labelcert.engine.keys import digest
from labelcert.engine.ledgers import FrameRecord
from labelcert.engine.planned_test import OUTGROWN, Part, PlannedTest, version_of
from labelcert.engine.records import Drift, Slice
from labelcert.engine.salts import Orders
from labelcert.engine.settings import Settings
from labelcert.engine.top_ups import TopUps
from labelcert.engine.voters import Voters
from labelcert.engine.votes import has_rivals
from labelcert.words import counted, percent

STALE_AND_PURGED = "This period was stale when its predictions were last read. Make them readable again to mend it."

LEFT_OUT_AND_PURGED = (
    "Leaving out an annotator needs a fresh sample, and this period's predictions are closed or gone. Make them "
    "readable again, or set `reuse_sample: true` if the choice did not rest on the machine's labels."
)


@dataclass(frozen=True)
class FrameChooser:
    settings: Settings
    contracts: list[Contract]
    frozen: FrozenFrames
    history: History
    changes: Changes
    top_ups: TopUps

    @cached_property
    def _orders(self) -> Orders:
        return Orders(self.contracts, self.frozen, self.changes)

    @cached_property
    def _voters(self) -> Voters:
        return Voters(self.frozen, self.history, self.changes, self._afresh)

    def periods(self, contract: Contract) -> tuple[set[str], set[str], set[str]]:
        """The task's periods that have predictions, those that have a frame, and those that the contract has begun."""
        return (
            {each.period for each in self.frozen.slices if each.task == contract.task},
            {frame.period for frame in self.frozen.records if frame.task == contract.task},
            {period for period, own in self.history.of(contract).items() if own[-1].items_in_frame},
        )

    def unfrozen(self, test: PlannedTest) -> PlannedTest:
        """The test of a period that gets no frame yet."""
        slices = self.frozen.slices_of(test)
        return test.with_version_of(slices)._replace(is_filling=True, items_outside=_rows(slices))

    def with_frames(self, test: PlannedTest, drawn_from: int = 0) -> list[PlannedTest]:
        """The test with its frame, old or new, or with the reason why it has none. Versions may each get a test.

        `drawn_from` is the size of the first stage, where the test is the second of a rate.
        """
        slices = self.frozen.slices_of(test)
        if not test.parent_key:
            test = self._voters.settled(test, self._but_for_voters(test, is_purged=not slices), is_purged=not slices)
        if test.waiting_reason or test.stale_reason:
            return [test._replace(items_outside=_rows(slices))]
        contract, versions = test.contract, by(slices, "model_version", "prompt_version")
        alike = [
            frame
            for frame in self.frozen.first_parts[test.task, test.period]
            if test.labeller.covers(frame)
            and (frame.attributes, frame.parent_key) == (test.attributes, test.parent_key)
        ]
        if not versions and alike:
            return self._joined(self._purged(test, alike))
        if not versions:
            pins = " under the pinned versions" if contract.model_version or contract.prompt_version else ""
            hint = "Have it label the items in labelcert_escalations." if test.parent_key else "Load its labels."
            return [test._replace(waiting_reason=f"{test.source} has labelled no item of this period{pins}. {hint}")]
        own = [frame for frame in alike if (frame.reading, frame.seed) == (test.reading, self._seed(test))]
        own = list(filter(self.changes.keeps_annotators, own))
        if len(versions) > 1 and (reason := self._why_versions_clash(test, sorted(versions))):
            served = self._served_by(test, own[-1]) if own else test._replace(items_outside=_rows(slices))
            return [served._replace(stale_reason=reason)]
        frames, tests = by(own, "model_version", "prompt_version"), []
        for (model, prompt), rows in sorted(versions.items()):
            start = test._replace(model_version=model, prompt_version=prompt)
            found = frames[model, prompt]
            tests.append(
                self._topped_up(start, found[0]) if found else self._new_frame(start, rows, slices, drawn_from)
            )
        return self._joined(tests)

    def _but_for_voters(self, test: PlannedTest, *, is_purged: bool) -> list[FrameRecord]:
        """The frames that would serve the test if they had its helpers or rivals."""
        own, others = (test.reading, self._seed(test)), dict.fromkeys(("helpers", "rivals"))
        return [
            frame
            for frame in self.frozen.first_parts[test.task, test.period]
            if test.labeller.covers(frame) and (is_purged or (frame.reading, frame.seed) == own)
            if json.loads(frame.attributes) | others == json.loads(test.attributes) | others
            if has_rivals(frame.attributes) == bool(test.contract.compared_with)
        ]

    def _joined(self, tests: list[PlannedTest]) -> list[PlannedTest]:
        """A threshold holds for one version. For any other result, the versions are parts of one frame."""
        if len(tests) == 1 or tests[0].contract.keeps_labels:
            return [test._replace(is_one_of_versions=len(tests) > 1) for test in tests]
        parts = sorted((part for test in tests for part in test.parts), key=lambda part: self.frozen.age(part.frame_id))
        reason = next(filter(None, (test.stale_reason for test in tests)), None)
        outside = sum(test.items_outside for test in tests)
        return [tests[0].with_parts(parts)._replace(items_outside=outside, stale_reason=reason)]

    def _seed(self, test: PlannedTest) -> str:
        return self.settings.of_period(test.period).seed

    def _why_versions_clash(self, test: PlannedTest, versions: list[Any]) -> str | None:
        names = checks.listed(f"model {model or '-'}, prompt {prompt or '-'}" for model, prompt in versions)
        overlap = self.frozen.overlap(test.task, test.period, test.source)
        if overlap.items_relabelled:
            return (
                f"labelcert_predictions mixes versions of {test.source}: {names}. Two of them label "
                f"{counted(overlap.items_relabelled, 'item')} of this period, such as '{overlap.changed_item}'. Keep "
                "one label for each item, or pin a version in every period with model_version and prompt_version."
            )
        if not test.contract.grows:
            return (
                f"labelcert_predictions mixes versions of {test.source}: {names}. A contract with several sources "
                "or an external sample takes one in a period, so give each version's items a period of their own."
            )
        return None

    def _served_by(self, test: PlannedTest, frame: FrameRecord, late: int = 0) -> PlannedTest:
        """The test with the parts that it takes in. `late` items are in none, and may make a new one."""
        parts = list(map(Part.of, records := self.frozen.parts(frame)))
        sizes = [*(record.item_count for record in records), late]
        if (count := parts_tested(test.contract, sizes)) > len(parts):
            parts.append(
                parts[0]._replace(
                    frame_id=int(digest(frame.frame_id, len(parts)), 16),
                    first_part=frame.frame_id,
                    donor_id=frame.frame_id,
                    **self.top_ups.of_part(test.task, test.period, late / sum(sizes)),  # type: ignore[arg-type]
                    is_new=True,
                    vote_labels=self._voters.vote_labels(test, self.frozen.slices_of(test)),
                    rivals=self._voters.record_of_rivals(test),
                )
            )
        return test.with_parts(parts[:count])._replace(items_outside=sum(sizes[count:]))

    def _topped_up(self, test: PlannedTest, frame: FrameRecord) -> PlannedTest:
        contract, drift = test.contract, self.frozen.drift_of(frame)
        late = 0 if test.parent_key else drift.items_outside
        if reason := self._why_changed(test, drift):
            served = self._served_by(test, frame)
            return served._replace(items_outside=served.items_outside + late, stale_reason=reason)
        test = self._served_by(test, frame, late)
        if not contract.grows and drift.fingerprint == frame.fingerprint:  # the late items have gone again
            test = test._replace(items_outside=0)
        if contract.grows or test.items_outside <= LATE_SHARE * (test.items_outside + frame.item_count):
            return test
        step = (
            OUTGROWN
            if contract.is_external
            else f"A contract with several sources takes in no late items, so {self._afresh(test)}."
        )
        reason = (
            f"{test.items_outside:,} items arrived after the frame was frozen, which is over {percent(LATE_SHARE)} of "
            f"the period. {step}"
        )
        return test._replace(stale_reason=reason) if contract.speaks_for_period else test._replace(note=reason)

    def _afresh(self, test: PlannedTest) -> str:
        used = {frame.reading for frame in self.frozen.first_parts[test.task, test.period]}
        unused = next(number for number in range(2, len(used) + 3) if str(number) not in used)
        value = self._declared(test).with_value("frame", test.period, unused)
        return f"set `frame: {value}` on the contract to freeze this period afresh"

    def _declared(self, test: PlannedTest) -> Contract:
        """The test's contract with its settings for every period."""
        return next(each for each in self.contracts if each.id == test.contract.id)

    def _why_changed(self, test: PlannedTest, drift: Drift) -> str | None:
        if drift.items_changed:
            return (
                f"The label or confidence of {drift.items_changed:,} frozen items has changed under an unchanged "
                f"version, as for item '{drift.changed_item}'. Restore them, or {self._afresh(test)}."
            )
        if not drift.items_relabelled:
            return None
        return (
            f"Another version now labels {counted(drift.items_relabelled, 'frozen item')}. Have it label the rest of "
            f"the period, restore them, or {self._afresh(test)}."
        )

    def _new_frame(self, test: PlannedTest, own: list[Slice], slices: list[Slice], drawn_from: int) -> PlannedTest:
        """`own` are the slices of the test's version, and `slices` those of all that the contract reads."""
        changes = self.changes
        if renamed := changes.renamed_label(test, slices):
            return test._replace(stale_reason=renamed, items_outside=_rows(own))
        part = self._orders.first_part(test, self._seed(test), _rows(own))
        identity = (test.task, test.period, test.source, version_of(test), test.reading, test.attributes, part.salt)
        is_paid_for = not part.donor_id and (len(own) < len(slices) or self._is_set_apart(test))
        part = part._replace(
            frame_id=int(digest(*identity, *changes.left_out), 16),
            is_new=True,
            left_out=json.dumps(changes.left_out),
            aliases=self.settings.task(test.task).to_record(),
            labels=json.dumps(sorted(map(digest, changes.classes(test, slices)))),
            top_up=self.top_ups.of_part(test.task, test.period, share=1)["top_up"] * is_paid_for,
            vote_labels=self._voters.vote_labels(test, slices),
            learned=self.history.summary_before(test.contract, test.period) if test.contract.other_sources else None,
            drawn_from=drawn_from or None,
            rivals=self._voters.record_of_rivals(test),
        )
        return test._replace(parts=(part,))

    def _is_set_apart(self, test: PlannedTest) -> bool:
        """Whether the user has given this period a `frame` value or a seed of its own, which no frame has had yet."""
        own, frames = (test.reading, self._seed(test)), self.frozen.first_parts[test.task, test.period]
        return own not in {(self._declared(test).frame, self.settings.seed), *((f.reading, f.seed) for f in frames)}

    def _purged(self, test: PlannedTest, frames: list[FrameRecord]) -> list[PlannedTest]:
        """A period whose predictions are gone or closed stands as it last was, stale or not, whatever `frame` says."""
        last = self.history.last(test.contract, test.period)
        versions = (last.model_version or "", last.prompt_version or "") if last else ("", "")
        likeliest = max(
            reversed(frames),
            key=lambda each: (
                each.reading == test.reading,
                version_of(each) == versions,
                self.changes.keeps_annotators(each),
            ),
        )
        recorded = [frame for frame in frames if last and frame.frame_id in last.frame_ids] or [likeliest]
        is_fit = test.contract.reuse_sample or all(map(self.changes.keeps_annotators, recorded))
        reason = None if is_fit else LEFT_OUT_AND_PURGED
        if last and last.status == "stale" and LEFT_OUT_AND_PURGED not in last.reason:
            reason = STALE_AND_PURGED
        test = test._replace(
            contract=test.contract.changed(frame=recorded[0].reading), is_purged=True, stale_reason=reason
        )
        first, *others = (
            self._served_by(test, frame)._replace(items_outside=0) for frame in sorted(recorded, key=version_of)
        )
        items = (last.items_in_frame or 0) + last.items_outside_frame if last else 0
        inside = self.frozen.item_count(part for each in (first, *others) for part in each.frame_ids)
        return [first._replace(items_outside=max(items - inside, 0)), *others]


def _rows(slices: Iterable[Slice]) -> int:
    return sum(each.row_count for each in slices)
