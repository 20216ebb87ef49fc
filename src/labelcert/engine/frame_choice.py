"""Which frame serves a contract on a period and tier, and whether this build must freeze it."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from labelcert import checks
from labelcert.contract import Contract
from labelcert.engine.changes import Changes
from labelcert.engine.keys import digest
from labelcert.engine.rows import grouped
from labelcert.engine.salts import Lineage
from labelcert.engine.settings import Settings
from labelcert.engine.slot import OUTGROWN, Slot, key_of_test
from labelcert.errors import PARTIAL_BUILD, InputError
from labelcert.outcome import Row

OUTSIDE_SHARE = 0.01
"""A rate is stale once more than this share of its period lies outside the frame."""

STALE_AND_PURGED = "This period was stale when its predictions were last read. Make them readable again to mend it."

LEFT_OUT_AND_PURGED = (
    "Leaving out an annotator needs a fresh sample, and this period's predictions are closed or gone. Make them "
    "readable again, or set `reuse_sample: true` if the choice did not rest on the machine's labels."
)

Versions = tuple[str, str]
_FROM_FRAME = (
    "model_version", "prompt_version", "frame_id", "salt", "loads_before", "outgrown_loads", "left_out", "aliases",
    "is_reused",
)  # fmt: skip


@dataclass(frozen=True)
class FrameChooser:
    settings: Settings
    contracts: list[Contract]
    slices: list[Row]
    drift: list[Row]
    frames: list[Row]
    """Oldest first."""
    history: list[Row]
    begun: set[str]
    """The tests that have spent a look."""
    changes: Changes

    @cached_property
    def _slices(self) -> dict[Any, list[Row]]:
        return grouped(self.slices, "task", "period")

    @cached_property
    def _frames(self) -> dict[Any, list[Row]]:
        return grouped(self.frames, "task", "period")

    @cached_property
    def _drift(self) -> dict[Any, list[Row]]:
        return grouped(self.drift, "content_key", "fingerprint")

    @cached_property
    def _history(self) -> dict[Any, list[Row]]:
        in_turn = sorted(self.history, key=lambda row: (row["contract_id"], row["revision"]))
        return grouped(in_turn, "task", "kind", "source")

    def periods(self, contract: Contract) -> tuple[set[str], set[str], set[str]]:
        """The task's periods that have predictions, those that have a frame, and those that the contract has begun."""
        return (
            {period for (task, period), rows in self._slices.items() if task == contract.task and rows},
            {frame["period"] for frame in self.frames if frame["task"] == contract.task},
            {period for period, row in self._past(contract).items() if row["items_in_frame"]},
        )

    def unfrozen(self, slot: Slot) -> Slot:
        """The slot of a period that gets no frame yet."""
        present = self._versions(slot)
        model, prompt = min(present) if len(present) == 1 else (None, None)
        items = sum(row["row_count"] for rows in present.values() for row in rows)
        return replace(slot, is_filling=True, model_version=model, prompt_version=prompt, items_outside=items)

    def _rows(self, slot: Slot) -> list[Row]:
        return [row for row in self._slices[slot.contract.task, slot.period] if _fits(row, slot)]

    def _versions(self, slot: Slot) -> dict[Versions, list[Row]]:
        return dict(grouped(self._rows(slot), "model_version", "prompt_version"))

    def with_frame(self, slot: Slot) -> Slot:
        """The slot with the frame that serves it, old or new, or with the reason why none does."""
        contract, present = slot.contract, self._versions(slot)
        alike = [
            frame
            for frame in self._frames[contract.task, slot.period]
            if _fits(frame, slot) and (frame["attributes"], frame["parent_key"]) == (slot.attributes, slot.parent_key)
        ]
        own = [frame for frame in alike if (frame["reading"], frame["seed"]) == (contract.frame, self.settings.seed)]
        own = list(filter(self.changes.keeps_annotators, own))
        if len(present) > 1:
            names = checks.listed(f"model {model or '-'}, prompt {prompt or '-'}" for model, prompt in sorted(present))
            reason = (
                f"labelcert_predictions mixes versions of {slot.source}: {names}. Pin one with the contract's "
                "model_version and prompt_version, or keep only one in the table."
            )
            if own:
                return replace(self._served_by(slot, own[-1]), stale_reason=reason)
            items = sum(row["row_count"] for rows in present.values() for row in rows)
            return replace(slot, stale_reason=reason, items_outside=items)
        if not present:
            if alike:
                return self._purged(slot, alike)
            pins = " under the pinned versions" if contract.model_version or contract.prompt_version else ""
            cure = "Have it label the items in labelcert_escalations." if slot.parent_key else "Load its labels."
            return replace(slot, waiting_reason=f"{slot.source} has labelled no item of this period{pins}. {cure}")
        ((versions, rows),) = present.items()
        for frame in own:
            if (frame["model_version"], frame["prompt_version"]) == versions:
                return self._checked_for_drift(self._served_by(slot, frame), frame, rows)
        slot = replace(slot, model_version=versions[0], prompt_version=versions[1])
        if renamed := self.changes.renamed_label(slot, rows):
            return replace(slot, stale_reason=renamed, items_outside=sum(row["row_count"] for row in rows))
        return self._new_frame(slot, rows)

    def _served_by(self, slot: Slot, frame: Row) -> Slot:
        copied = {name: frame[name] for name in _FROM_FRAME}
        contract, left_out = slot.contract, self.settings.leave_out_annotators
        key = key_of_test(contract, frame["frame_id"], left_out, self.settings.task(contract.task).aliases)
        if key not in self.begun and not self.changes.merges_labels(slot, frame, self._rows(slot)):
            key = key_of_test(contract, frame["frame_id"], left_out, {})
        return replace(slot, test_key=key, **copied)

    def _drift_of(self, frame: Row, rows: list[Row]) -> Row:
        fingerprint = sum(row["fingerprint"] for row in rows)
        if fingerprint == frame["fingerprint"]:
            return {"items_changed": 0, "items_outside": 0, "items_removed": 0}
        found = self._drift[frame["content_key"], fingerprint]
        if not found:
            raise InputError(PARTIAL_BUILD)
        return found[0]

    def _checked_for_drift(self, slot: Slot, frame: Row, rows: list[Row]) -> Slot:
        drift = self._drift_of(frame, rows)
        outside = 0 if slot.parent_key else drift["items_outside"]
        reason = None
        if drift["items_changed"]:
            reason = (
                f"The label or confidence of {drift['items_changed']:,} frozen items has changed under an unchanged "
                f"version, as for item '{drift['changed_item']}'. Restore them, give the predictions a new "
                "model_version or prompt_version, or give the contract a new `frame` value."
            )
        elif slot.contract.kind == "ppi" and outside > OUTSIDE_SHARE * (outside + frame["item_count"]):
            cure = OUTGROWN if slot.contract.is_external else "Give the contract a new `frame` value to freeze again."
            reason = f"{outside:,} items arrived after the frame was frozen, which is over 1% of the period. {cure}"
        return replace(slot, items_outside=outside, stale_reason=reason)

    def _new_frame(self, slot: Slot, rows: list[Row]) -> Slot:
        contract, seed = slot.contract, self.settings.seed
        frames = self._frames[contract.task, slot.period]
        first_tiers = [frame for frame in frames if frame["parent_key"] is None and frame["seed"] == seed]
        lineage = Lineage(first_tiers, lambda frame: self._drift_of(frame, rows), self.changes.keeps_annotators)
        rivals = [c for c in self.contracts if (c.task, c.source[:1]) == (contract.task, contract.source[:1])]
        may_reuse = all(c.reuse_sample for c in rivals if c.frame == contract.frame)
        if donor := lineage.donor(slot, may_reuse=may_reuse):
            has_grown = lineage.has_outgrown(donor, slot, sum(row["row_count"] for row in rows))
            salt, loads_before = donor["salt"], 0 if may_reuse else donor["loads_before"]
            outgrown_loads = self.changes.loads if has_grown else donor["outgrown_loads"]
            is_reused = bool(donor["is_reused"]) or donor is not lineage.donor(slot, may_reuse=False)
            slot = replace(slot, donor_id=donor["frame_id"], is_reused=is_reused)
        else:
            period_rows = self._slices[contract.task, slot.period]
            present = sorted(grouped(period_rows, "source", "model_version", "prompt_version"))
            counter = len({frame["salt"] for frame in frames})
            salt = digest(seed, contract.task, slot.period, present, counter, slot.parent_key)
            loads_before, outgrown_loads = self.changes.loads if frames else 0, 0
        versions = (slot.model_version, slot.prompt_version)
        identity = (contract.task, slot.period, slot.source, versions, contract.frame, slot.attributes, salt)
        new = replace(
            slot,
            frame_id=int(digest(*identity, *self.changes.left_out), 16),
            salt=salt,
            loads_before=loads_before,
            outgrown_loads=outgrown_loads,
            left_out=json.dumps(self.changes.left_out),
            aliases=json.dumps(self.settings.task(contract.task).aliases),
        )
        labels = json.dumps(sorted(map(digest, self.changes.classes(slot, rows))))
        return replace(self._served_by(slot, new.to_row()), is_new=True, labels=labels)

    def _purged(self, slot: Slot, frames: list[Row]) -> Slot:
        """A period whose predictions are gone or closed stands as it last was, stale or not, whatever `frame` says."""
        last = self._past(slot.contract).get(slot.period, {})
        versions = (last.get("model_version") or "", last.get("prompt_version") or "")
        frame = max(
            reversed(frames),
            key=lambda f: (
                f["reading"] == slot.contract.frame,
                (f["model_version"], f["prompt_version"]) == versions,
                self.changes.keeps_annotators(f),
            ),
        )
        reason = None if slot.contract.reuse_sample or self.changes.keeps_annotators(frame) else LEFT_OUT_AND_PURGED
        if last.get("status") == "stale" and LEFT_OUT_AND_PURGED not in last["reason"]:
            reason = STALE_AND_PURGED
        return replace(
            self._served_by(replace(slot, contract=replace(slot.contract, frame=frame["reading"])), frame),
            is_purged=True,
            items_outside=last.get("items_outside_frame", 0),
            stale_reason=reason,
        )

    def _past(self, contract: Contract) -> dict[str, Row]:
        """The contract's last certificate for each period. A renamed one has those of its like that are gone."""
        current = {other.id for other in self.contracts}
        alike = self._history[contract.task, contract.kind, ", ".join(contract.source)]
        own = [row for row in alike if row["contract_id"] == contract.id]
        gone = [row for row in alike if row["contract_id"] not in current]
        return {row["period"]: row for row in own or gone}


def _fits(row: Row, slot: Slot) -> bool:
    """Whether a slice or a frame is of the slot's source and pinned versions."""
    contract = slot.contract
    return (
        row["source"] == slot.source
        and contract.model_version in (None, row["model_version"])
        and contract.prompt_version in (None, row["prompt_version"])
    )
