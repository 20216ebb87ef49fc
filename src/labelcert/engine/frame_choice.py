"""Which frame serves a contract on a period and tier, and whether this build must freeze it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from labelcert import checks
from labelcert.contracts import Contract
from labelcert.engine.changes import Changes
from labelcert.engine.grouping import by
from labelcert.engine.keys import digest, key_of_test
from labelcert.engine.ledgers import Certificate, FrameRecord
from labelcert.engine.planned_test import OUTGROWN, PlannedTest
from labelcert.engine.records import Drift, Slice
from labelcert.engine.salts import EarlierFrames
from labelcert.engine.settings import Settings
from labelcert.errors import PARTIAL_BUILD, InputError
from labelcert.words import percent

STALE_AND_PURGED = "This period was stale when its predictions were last read. Make them readable again to mend it."

LEFT_OUT_AND_PURGED = (
    "Leaving out an annotator needs a fresh sample, and this period's predictions are closed or gone. Make them "
    "readable again, or set `reuse_sample: true` if the choice did not rest on the machine's labels."
)

_FROM_FRAME = (
    "model_version", "prompt_version", "frame_id", "salt", "loads_before", "outgrown_loads", "left_out", "aliases",
    "is_reused",
)  # fmt: skip


@dataclass(frozen=True)
class FrameChooser:
    settings: Settings
    contracts: list[Contract]
    slices: list[Slice]
    drift: list[Drift]
    frames: list[FrameRecord]
    """Oldest first."""
    history: list[Certificate]
    begun: set[str]
    """The tests that have spent a look."""
    changes: Changes

    @cached_property
    def _slices(self) -> dict[Any, list[Slice]]:
        return by(self.slices, "task", "period")

    @cached_property
    def _frames(self) -> dict[Any, list[FrameRecord]]:
        return by(self.frames, "task", "period")

    @cached_property
    def _drift(self) -> dict[Any, list[Drift]]:
        return by(self.drift, "content_key", "fingerprint")

    @cached_property
    def _history(self) -> dict[Any, list[Certificate]]:
        return by(sorted(self.history, key=lambda each: (each.contract_id, each.revision)), "task", "kind", "source")

    def periods(self, contract: Contract) -> tuple[set[str], set[str], set[str]]:
        """The task's periods that have predictions, those that have a frame, and those that the contract has begun."""
        return (
            {period for (task, period), own in self._slices.items() if task == contract.task and own},
            {frame.period for frame in self.frames if frame.task == contract.task},
            {period for period, last in self._past(contract).items() if last.items_in_frame},
        )

    def unfrozen(self, test: PlannedTest) -> PlannedTest:
        """The test of a period that gets no frame yet."""
        slices = self._slices_of(test)
        versions = by(slices, "model_version", "prompt_version")
        model, prompt = min(versions) if len(versions) == 1 else (None, None)
        return test._replace(is_filling=True, model_version=model, prompt_version=prompt, items_outside=_rows(slices))

    def _slices_of(self, test: PlannedTest) -> list[Slice]:
        return [each for each in self._slices[test.task, test.period] if _fits(each, test)]

    def with_frame(self, test: PlannedTest) -> PlannedTest:
        """The test with the frame that serves it, old or new, or with the reason why none does."""
        contract, slices = test.contract, self._slices_of(test)
        versions = sorted(by(slices, "model_version", "prompt_version"))
        alike = [
            frame
            for frame in self._frames[test.task, test.period]
            if _fits(frame, test) and (frame.attributes, frame.parent_key) == (test.attributes, test.parent_key)
        ]
        own = [frame for frame in alike if (frame.reading, frame.seed) == (test.reading, self.settings.seed)]
        own = list(filter(self.changes.keeps_annotators, own))
        if len(versions) > 1:
            names = checks.listed(f"model {model or '-'}, prompt {prompt or '-'}" for model, prompt in versions)
            reason = (
                f"labelcert_predictions mixes versions of {test.source}: {names}. Pin one with the contract's "
                "model_version and prompt_version, or keep only one in the table."
            )
            served = self._served_by(test, own[-1]) if own else test._replace(items_outside=_rows(slices))
            return served._replace(stale_reason=reason)
        if not versions:
            if alike:
                return self._purged(test, alike)
            pins = " under the pinned versions" if contract.model_version or contract.prompt_version else ""
            hint = "Have it label the items in labelcert_escalations." if test.parent_key else "Load its labels."
            return test._replace(waiting_reason=f"{test.source} has labelled no item of this period{pins}. {hint}")
        for frame in own:
            if (frame.model_version, frame.prompt_version) == versions[0]:
                return self._checked_for_drift(self._served_by(test, frame), frame, slices)
        test = test._replace(model_version=versions[0][0], prompt_version=versions[0][1])
        if renamed := self.changes.renamed_label(test, slices):
            return test._replace(stale_reason=renamed, items_outside=_rows(slices))
        return self._new_frame(test, slices)

    def _served_by(self, test: PlannedTest, frame: FrameRecord) -> PlannedTest:
        return self._with_key(test._replace(**{name: getattr(frame, name) for name in _FROM_FRAME}), frame.frame_id)

    def _with_key(self, test: PlannedTest, frame_id: int) -> PlannedTest:
        contract, left_out = test.contract, self.settings.leave_out_annotators
        aliases = self.settings.task(test.task).aliases
        key = key_of_test(contract, frame_id, left_out, aliases)
        if aliases and key not in self.begun and not self.changes.merges_labels(test, self._slices_of(test)):
            key = key_of_test(contract, frame_id, left_out, {})
        task = self.settings.task(test.task).for_frame(test.aliases)
        reread = digest(key, task.separator, sorted(task.listed or ()))
        is_reread = reread in self.begun or self.changes.rereads_labels(test, self._slices_of(test))
        return test._replace(test_key=reread if is_reread else key)

    def _drift_of(self, frame: FrameRecord, slices: list[Slice]) -> Drift:
        fingerprint = sum(each.fingerprint for each in slices)
        if fingerprint == frame.fingerprint:
            return Drift(frame.content_key, fingerprint)
        if not (found := self._drift[frame.content_key, fingerprint]):
            raise InputError(PARTIAL_BUILD)
        return found[0]

    def _checked_for_drift(self, test: PlannedTest, frame: FrameRecord, slices: list[Slice]) -> PlannedTest:
        contract, drift, reason = test.contract, self._drift_of(frame, slices), None
        outside = 0 if test.parent_key else drift.items_outside
        if drift.items_changed:
            reason = (
                f"The label or confidence of {drift.items_changed:,} frozen items has changed under an unchanged "
                f"version, as for item '{drift.changed_item}'. Restore them, give the predictions a new "
                "model_version or prompt_version, or give the contract a new `frame` value."
            )
        elif outside > contract.max_share_outside * (outside + frame.item_count):
            hint = OUTGROWN if contract.is_external else "Give the contract a new `frame` value to freeze again."
            reason = (
                f"{outside:,} items arrived after the frame was frozen, which is over "
                f"{percent(contract.max_share_outside)} of the period. {hint}"
            )
        return test._replace(items_outside=outside, stale_reason=reason)

    def _new_frame(self, test: PlannedTest, slices: list[Slice]) -> PlannedTest:
        contract, seed, changes = test.contract, self.settings.seed, self.changes
        frames = self._frames[test.task, test.period]
        first_tiers = [frame for frame in frames if frame.parent_key is None and frame.seed == seed]
        earlier = EarlierFrames(first_tiers, lambda frame: self._drift_of(frame, slices), changes.keeps_annotators)
        rivals = [c for c in self.contracts if (c.task, c.source[:1]) == (contract.task, contract.source[:1])]
        may_reuse = all(c.reuse_sample for c in rivals if c.frame == contract.frame)
        if donor := earlier.donor(test, may_reuse=may_reuse):
            has_grown = earlier.has_outgrown(donor, test, _rows(slices))
            test = test._replace(
                salt=donor.salt,
                donor_id=donor.frame_id,
                loads_before=0 if may_reuse else donor.loads_before,
                outgrown_loads=changes.loads if has_grown else donor.outgrown_loads,
                is_reused=bool(donor.is_reused) or donor is not earlier.donor(test, may_reuse=False),
            )
        else:
            present = sorted(by(self._slices[test.task, test.period], "source", "model_version", "prompt_version"))
            counter = len({frame.salt for frame in frames})
            salt = digest(seed, test.task, test.period, present, counter, test.parent_key)
            test = test._replace(salt=salt, loads_before=changes.loads if frames else 0)
        versions = (test.model_version, test.prompt_version)
        identity = (test.task, test.period, test.source, versions, test.reading, test.attributes, test.salt)
        frame_id = int(digest(*identity, *changes.left_out), 16)
        test = test._replace(
            frame_id=frame_id,
            is_new=True,
            left_out=json.dumps(changes.left_out),
            aliases=self.settings.task(test.task).to_record(),
            labels=json.dumps(sorted(map(digest, changes.classes(test, slices)))),
        )
        return self._with_key(test, frame_id)

    def _purged(self, test: PlannedTest, frames: list[FrameRecord]) -> PlannedTest:
        """A period whose predictions are gone or closed stands as it last was, stale or not, whatever `frame` says."""
        last = self._past(test.contract).get(test.period)
        versions = (last.model_version or "", last.prompt_version or "") if last else ("", "")
        frame = max(
            reversed(frames),
            key=lambda each: (
                each.reading == test.reading,
                (each.model_version, each.prompt_version) == versions,
                self.changes.keeps_annotators(each),
            ),
        )
        reason = None if test.contract.reuse_sample or self.changes.keeps_annotators(frame) else LEFT_OUT_AND_PURGED
        if last and last.status == "stale" and LEFT_OUT_AND_PURGED not in last.reason:
            reason = STALE_AND_PURGED
        served = self._served_by(test._replace(contract=test.contract.changed(frame=frame.reading)), frame)
        outside = last.items_outside_frame if last else 0
        return served._replace(is_purged=True, items_outside=outside, stale_reason=reason)

    def _past(self, contract: Contract) -> dict[str, Certificate]:
        """The contract's last certificate for each period. A renamed one has those of its like that are gone."""
        current = {other.id for other in self.contracts}
        alike = self._history[contract.task, contract.kind, ", ".join(contract.source)]
        own = [each for each in alike if each.contract_id == contract.id]
        gone = [each for each in alike if each.contract_id not in current]
        return {each.period: each for each in own or gone}


def _rows(slices: Iterable[Slice]) -> int:
    return sum(each.row_count for each in slices)


def _fits(labels: Slice | FrameRecord, test: PlannedTest) -> bool:
    """Whether a slice or a frame is of the test's source and pinned versions."""
    contract = test.contract
    return (
        labels.source == test.source
        and contract.model_version in (None, labels.model_version)
        and contract.prompt_version in (None, labels.prompt_version)
    )
