"""Changes to the annotators and to the labels' names, held against what earlier builds froze."""

import json
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from labelcert.engine.inputs import label_counts
from labelcert.engine.keys import digest
from labelcert.engine.settings import Settings
from labelcert.engine.slot import Slot
from labelcert.outcome import Row
from labelcert.tasks import Task

MIN_RENAMED_ANSWERS = 3
"""Fewer answers than this with a label that the machine does not give are taken for a rare class, not a rename."""


class _Answer(NamedTuple):
    annotator_id: str
    reading: str
    load_number: int
    label: str
    label_key: str | None
    """As it was when the answer was frozen."""


class Changes:
    """An answer belongs to the periods whose queue asked for its item, or to every period if none did."""

    def __init__(self, settings: Settings, frames: list[Row], answers: list[Row], requests: list[Row]) -> None:
        self._settings = settings
        self.loads: int = max((row["load_number"] for row in answers), default=0)
        self.left_out = sorted(map(digest, settings.leave_out_annotators))
        """As a frame records them: digests, since a name may have to be erased."""
        self._labellers: defaultdict[Any, set[Any]] = defaultdict(set)
        for frame in frames:
            labeller = frame["model_version"], frame["prompt_version"], frame["reading"]
            self._labellers[frame["task"], frame["source"]].add(labeller)
        periods: defaultdict[Any, set[str | None]] = defaultdict(set)
        for row in requests:
            periods[row["task"], row["item_id"]].add(row["period"])
        self._answers: defaultdict[Any, Counter[_Answer]] = defaultdict(Counter)
        for row in answers:
            for period in periods.get((row["task"], row["item_id"]), (None,)):
                self._answers[row["task"], period][_Answer._make(row[name] for name in _Answer._fields)] += 1

    def _answers_of(self, task: str | None, period: str) -> Counter[_Answer]:
        return self._answers[task, period] + self._answers[task, None]

    def keeps_annotators(self, frame: Row) -> bool:
        """Whether the people who have answered in the frame's period count as they did when it was frozen."""
        if not (changed := set(json.loads(frame["left_out"] or "[]")) ^ set(self.left_out)):
            return True
        annotators = {answer.annotator_id for answer in self._answers_of(frame["task"], frame["period"])}
        return changed.isdisjoint(map(digest, annotators))

    def merges_labels(self, slot: Slot, frame: Row, slices: list[Row]) -> bool:
        """Whether aliases make one label of two that were frozen apart, which is a new chance to pass."""
        contract, task = slot.contract, self._settings.task(slot.contract.task)
        if not task.aliases or contract.kind == "ppi":
            return False
        before = Task(aliases=json.loads(frame["aliases"] or "{}"))
        keys = {(before.key(row["label"]), task.key(row["label"])) for row in slices}
        keys |= {(answer.label_key, task.key(answer.label)) for answer in self._answers_of(contract.task, slot.period)}
        return len({now for _, now in keys}) < len(keys)

    def renamed_label(self, slot: Slot, slices: list[Row]) -> str | None:
        """Why the slot is stale, if its source has changed and seems to call one of people's labels by another name."""
        contract, task = slot.contract, self._settings.task(slot.contract.task)
        others = self._labellers[contract.task, slot.source] - {
            (slot.model_version, slot.prompt_version, contract.frame)
        }
        if contract.has_scores or not others:
            return None
        loads: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for answer, count in self._answers_of(contract.task, slot.period).items():
            if answer.reading == contract.frame and (key := task.key(answer.label)):
                loads[key][answer.load_number] += count
        machine = label_counts(task, slices)
        dropped = [key for key, own in loads.items() if key not in machine and own.total() >= MIN_RENAMED_ANSWERS]
        for old in sorted(dropped, key=lambda key: (-loads[key].total(), key)):
            for new in sorted(machine, key=lambda key: (-machine[key], key)):
                first_use = min(loads.get(new, ()), default=self.loads + 1)
                before = sum(count for load, count in loads[old].items() if load < first_use)
                if before >= MIN_RENAMED_ANSWERS and not {old, new} <= task.declared.keys():
                    return (
                        f"Earlier answers give the label '{old}' and never '{new}', while {slot.source} gives '{new}' "
                        f"and never '{old}'. If they are one label, set `aliases: "
                        f"{json.dumps({old: new}, ensure_ascii=False)}` for the task '{contract.task}' in "
                        "labelcert_tasks, which keeps every answer. If not, list both in its `labels`."
                    )
        return None
