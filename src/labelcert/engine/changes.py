"""Changes to the annotators and to the labels' names, held against what earlier builds froze."""

import json
from collections import Counter, defaultdict
from itertools import product
from typing import Any, NamedTuple

from labelcert.engine.inputs import label_counts
from labelcert.engine.keys import digest
from labelcert.engine.rows import grouped
from labelcert.engine.settings import Settings
from labelcert.engine.slot import Slot
from labelcert.outcome import Row
from labelcert.tasks import Task

MIN_USES = 3
"""A label with fewer items or answers than this is taken for stray output or a rare class, and never for a rename."""

_UNASKED, _ANY_PERIOD = object(), object()


class _Answer(NamedTuple):
    annotator_id: str
    reading: str
    label: str
    label_key: str | None
    """As it was when the answer was frozen."""


class Changes:
    """An answer belongs to the periods whose queue asked for its item. If none did, it may belong to any.

    `frames` are oldest first, and `left_out_periods` says where the annotators who are left out have answered.
    """

    def __init__(
        self,
        settings: Settings,
        frames: list[Row],
        answers: list[Row],
        requests: list[Row],
        left_out_periods: list[Row],
    ) -> None:
        self._settings = settings
        self.loads: int = max((row["load_number"] for row in answers), default=0)
        self.left_out = sorted(map(digest, settings.leave_out_annotators))
        """As a frame records them: digests, since a name may have to be erased."""
        self._last_frames = {(frame["task"], frame["source"]): frame for frame in frames}
        self._left_out_periods = grouped(left_out_periods, "task", "period")
        periods: defaultdict[Any, set[str]] = defaultdict(set)
        for row in requests:
            periods[row["task"], row["item_id"]].add(row["period"])
        self._answers: defaultdict[Any, Counter[_Answer]] = defaultdict(Counter)
        for row in answers:
            answer = _Answer._make(row[name] for name in _Answer._fields)
            for period in (*periods.get((row["task"], row["item_id"]), [_UNASKED]), _ANY_PERIOD):
                self._answers[row["task"], period][answer] += 1

    def _answers_of(self, task: str | None, period: str) -> Counter[_Answer]:
        return self._answers[task, period] + self._answers[task, _UNASKED]

    def keeps_annotators(self, frame: Row) -> bool:
        """Whether the people who have answered in the frame's period count as they did when it was frozen."""
        if not (changed := set(json.loads(frame["left_out"] or "[]")) ^ set(self.left_out)):
            return True
        place = frame["task"], frame["period"]
        annotators = {answer.annotator_id for answer in self._answers_of(*place)}
        annotators -= set(self._settings.leave_out_annotators)
        annotators |= {row["annotator_id"] for row in self._left_out_periods[place]}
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

    def classes(self, slot: Slot, slices: list[Row]) -> list[str]:
        """The keys of the machine's labels, without stray output, the commonest first."""
        counts = label_counts(self._settings.task(slot.contract.task), slices)
        return sorted((key for key in counts if counts[key] >= MIN_USES), key=lambda key: (-counts[key], key))

    def renamed_label(self, slot: Slot, slices: list[Row]) -> str | None:
        """Why a new frame must wait, if its source seems to have renamed a label that frozen answers give."""
        contract, task = slot.contract, self._settings.task(slot.contract.task)
        last = self._last_frames.get((contract.task, slot.source))
        labeller = {
            "model_version": slot.model_version,
            "prompt_version": slot.prompt_version,
            "reading": contract.frame,
        }
        if contract.has_scores or not last or labeller.items() <= last.items():
            return None
        answered: Counter[str | None] = Counter()
        for answer, count in self._answers[contract.task, _ANY_PERIOD].items():
            answered[task.key(answer.label)] += count * (answer.reading == contract.frame)
        # A frame of format 1 records no labels, so people's undeclared ones stand in for them.
        earlier = set(
            json.loads(last["labels"]) if last["labels"] else map(digest, answered.keys() - task.declared.keys())
        )
        machine = label_counts(task, slices)
        gone = [key for key in answered if key and key not in machine and digest(key) in earlier]
        added = [key for key in self.classes(slot, slices) if digest(key) not in earlier and not answered[key]]
        for old, new in product(sorted(gone, key=lambda key: (-answered[key], key)), added):
            if answered[old] >= MIN_USES and not {old, new} <= task.declared.keys():
                return (
                    f"Earlier answers give the label '{old}', but {slot.source} now gives '{new}' and never '{old}'. "
                    f"If they are one label, set `aliases: {json.dumps({old: new}, ensure_ascii=False)}` for the task "
                    f"'{contract.task}' in labelcert_tasks; and if only the name changed, set `reuse_sample: true` on "
                    "its contracts too, which keeps the sample. If they differ, list both in the task's `labels`."
                )
        return None
