"""Which frame serves each contract, period and tier, and which frames this build must freeze."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timezone
from functools import cached_property
from typing import Any

from labelcert import checks
from labelcert.contract import Contract
from labelcert.engine import inputs
from labelcert.engine.changes import Changes
from labelcert.engine.keys import digest, period_order
from labelcert.engine.periods import WHOLE, choose_periods, future_periods
from labelcert.engine.remarks import with_remarks
from labelcert.engine.rows import grouped
from labelcert.engine.rules import KEEP_ALL
from labelcert.engine.salts import Lineage
from labelcert.engine.settings import Settings
from labelcert.engine.sizes import with_sizes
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


def plan(
    settings: Settings,
    slices: list[Row],
    answer_tallies: list[Row],
    vocabulary: list[Row],
    left_out_periods: list[Row],
    drift: list[Row],
    ledger: Callable[[str], list[Row]],
    warn: Callable[[str], None],
) -> list[Slot]:
    """Check the inputs, then plan. Nothing is written to a ledger unless this returns."""
    frames = sorted(ledger("labelcert_ledger_frames"), key=lambda frame: (frame["freeze_number"], frame["frame_id"]))
    known = {(row["task"], row["source"]) for row in slices}
    known |= {(row["task"], row["source"]) for row in frames if not slices or _is_named(row, settings)}
    contracts = [inputs.resolve(contract, known) for contract in settings.contracts]
    contracts = [replace(each, labels=settings.task(each.task).without_aliases(each.labels)) for each in contracts]
    for contract in contracts:
        inputs.check_labels(contract, settings.task(contract.task), slices, answer_tallies)
    tasks = {task for task, _ in known}
    for name in sorted(settings.tasks.keys() - tasks) if tasks else ():
        warn(f"labelcert_tasks names the task '{name}', which the predictions lack; {checks.nearest(name, tasks)}")
    answers, looks, requests = (ledger(f"labelcert_ledger_{name}") for name in ("answers", "looks", "requests"))
    handing_on = {row["test_key"] for row in ledger("labelcert_ledger_tiers") if row["threshold"] != KEEP_ALL}
    planner = _Planner(
        settings,
        contracts,
        slices,
        drift,
        frames,
        ledger("labelcert_certificate_history"),
        handing_on,
        {look["test_key"] for look in looks},
        Changes(settings, frames, answers, requests, left_out_periods),
        datetime.now(timezone.utc).date(),
    )
    slots = [slot for contract in contracts for slot in planner.slots(contract, warn)]
    slots = with_remarks(slots, settings, answer_tallies, vocabulary, answers)
    answer_counts: Counter[str] = Counter()
    for row in answer_tallies:
        answer_counts[row["task"]] += row["row_count"]
    answer_counts |= Counter(task for task, _, _ in grouped(answers, "task", "item_id", "annotator_id"))
    return with_sizes(slots, settings, looks, requests, answer_counts)


def _is_named(frame: Row, settings: Settings) -> bool:
    """Whether a contract names this frame's source, which keeps it known after its predictions are purged."""
    return any(frame["source"] in c.source and c.task in (None, frame["task"]) for c in settings.contracts)


@dataclass(frozen=True)
class _Planner:
    settings: Settings
    contracts: list[Contract]
    slices: list[Row]
    drift: list[Row]
    frames: list[Row]
    """Oldest first."""
    history: list[Row]
    handing_on: set[str]
    """The tests of closed tiers that leave some items."""
    begun: set[str]
    """The tests that have spent a look."""
    changes: Changes
    today: date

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

    def slots(self, contract: Contract, warn: Callable[[str], None]) -> Iterator[Slot]:
        present = {period for (task, period), rows in self._slices.items() if task == contract.task and rows}
        frozen = {frame["period"] for frame in self.frames if frame["task"] == contract.task}
        future = future_periods(present | frozen, self.today)
        started = {period for period, row in self._past(contract).items() if row["items_in_frame"]}
        periods, filling = choose_periods(contract, self.settings, present - future, frozen - future, started, warn)
        newest = max(map(period_order, present - future), default=None)
        if not periods and not filling and not present & future:
            since = f" from period {contract.since} on" if present else ""
            yield Slot(contract, WHOLE, waiting_reason=f"labelcert_predictions has no rows{since}. Load some.")
        for period in periods:
            start = Slot(contract, period, is_after_newest=newest is not None and period_order(period) > newest)
            yield (slot := self._slot(start))
            while slot.test_key in self.handing_on and not (slot.is_last_tier or slot.stale_reason):
                later = replace(start, contract=slot.contract, tier=slot.tier + 1, parent_key=slot.test_key)
                yield (slot := self._slot(later))
        if filling:
            reason = (
                f"Period {filling} is the newest, so it counts as still filling. It is frozen once a later one "
                "appears, or when labelcert_periods_complete is true."
            )
            yield self._unfrozen(Slot(contract, filling, waiting_reason=reason))
        for period in sorted(present & future, key=period_order):
            reason = (
                f"Period {period} lies in the future, so it is not frozen. Correct its rows in labelcert_predictions, "
                "or put a letter before periods that are no calendar dates."
            )
            warn(f"contract '{contract.id}': {reason}")
            yield self._unfrozen(Slot(contract, period, waiting_reason=reason, is_after_newest=True))

    def _unfrozen(self, slot: Slot) -> Slot:
        present = self._versions(slot)
        model, prompt = min(present) if len(present) == 1 else (None, None)
        items = sum(row["row_count"] for rows in present.values() for row in rows)
        return replace(slot, is_filling=True, model_version=model, prompt_version=prompt, items_outside=items)

    def _rows(self, slot: Slot) -> list[Row]:
        return [row for row in self._slices[slot.contract.task, slot.period] if _fits(row, slot)]

    def _versions(self, slot: Slot) -> dict[Versions, list[Row]]:
        return dict(grouped(self._rows(slot), "model_version", "prompt_version"))

    def _slot(self, slot: Slot) -> Slot:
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
            labels=json.dumps(sorted(map(digest, self.changes.classes(slot, rows)))),
        )
        return replace(self._served_by(slot, new.to_row()), is_new=True)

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
