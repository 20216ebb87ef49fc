"""Changes to the annotators and to the labels' names, held against what earlier builds froze."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from labelcert.engine.grouping import by
from labelcert.engine.input_checks import label_counts
from labelcert.engine.keys import digest
from labelcert.engine.ledgers import FrameRecord, FrozenAnswer, Request
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.records import AnsweredItem, FrameItem, Slice
from labelcert.engine.session import Table
from labelcert.engine.settings import Settings
from labelcert.tasks import Task
from labelcert.vocabulary import MIN_USES, label_key, plain_key

_UNASKED, _ANY_PERIOD = object(), object()


class _Said(NamedTuple):
    annotator_id: str
    reading: str
    label: str
    label_key: str | None
    """As it was when the answer was frozen."""


@dataclass(frozen=True)
class Changes:
    """An answer belongs to the periods whose queue asked for its item. If none did, it may belong to any."""

    settings: Settings
    frames: list[FrameRecord]
    """Oldest first."""
    answers: list[FrozenAnswer]
    requests: list[Request]
    live_answers: Table
    frame_items: Table

    @cached_property
    def loads(self) -> int:
        return max((answer.load_number for answer in self.answers), default=0)

    @cached_property
    def left_out(self) -> list[str]:
        """As a frame records them: digests, since a name may have to be erased."""
        return sorted(map(digest, self.settings.leave_out_annotators))

    @cached_property
    def _asked_in(self) -> dict[tuple[str, str], set[Any]]:
        return {
            item: {each.item_period or each.period for each in own}
            for item, own in by(self.requests, "task", "item_id").items()
        }

    @cached_property
    def _said(self) -> defaultdict[Any, Counter[_Said]]:
        said: defaultdict[Any, Counter[_Said]] = defaultdict(Counter)
        for each in self.answers:
            for period in (*self._asked_in.get((each.task, each.item_id), [_UNASKED]), _ANY_PERIOD):
                said[each.task, period][_Said(each.annotator_id, each.reading, each.label, each.label_key)] += 1
        return said

    def _said_in(self, task: str, period: str) -> Counter[_Said]:
        return self._said[task, period] + self._said[task, _UNASKED]

    @cached_property
    def _left_out_periods(self) -> set[tuple[str, str, str]]:
        """Each task and period in which someone who is left out has answered, with their name."""
        names = self.settings.leave_out_annotators
        answers = set(self.live_answers.where(annotator_id=names, is_blind=[True]).distinct(AnsweredItem))
        answers |= {AnsweredItem(a.task, a.item_id, a.annotator_id) for a in self.answers if a.annotator_id in names}
        periods = defaultdict(set, self._asked_in)
        unasked = {each.item_id for each in answers if (each.task, each.item_id) not in self._asked_in}
        frames = {frame.frame_id: frame for frame in self.frames}
        for frame_id, item_id in self.frame_items.where(item_id=unasked).distinct(FrameItem):
            if (frame := frames.get(frame_id)) and (frame.task, item_id) not in self._asked_in:
                periods[frame.task, item_id].add(frame.period)
        return {(task, period, name) for task, item_id, name in answers for period in periods[task, item_id]}

    def keeps_annotators(self, frame: FrameRecord) -> bool:
        """Whether the people who have answered in the frame's period count as they did when it was frozen."""
        if not (changed := set(json.loads(frame.left_out or "[]")) ^ set(self.left_out)):
            return True
        left_out = set(self.settings.leave_out_annotators)
        annotators = {said.annotator_id for said in self._said_in(frame.task, frame.period)} - left_out
        annotators |= {name for name in left_out if (frame.task, frame.period, name) in self._left_out_periods}
        return changed.isdisjoint(map(digest, annotators))

    def merges_labels(self, test: PlannedTest, slices: list[Slice], periods: Collection[str]) -> bool:
        """Whether aliases make one label of two that were frozen apart, in the periods that the test reads."""
        task = self.settings.task(test.task)
        if not task.aliases or not test.contract.pays_for_looks:
            return False
        before = Task.from_record(test.parts[0].aliases)
        keys = {(before.key(each.label), task.key(each.label)) for each in slices}
        answers = {said for period in periods for said in self._said_in(test.task, period)}
        keys |= {(label_key(said.label_key), task.key(said.label)) for said in answers}
        return len({now for _, now in keys}) < len(keys)

    def rereads_labels(self, test: PlannedTest, slices: list[Slice]) -> bool:
        """Whether sets or abstentions are read otherwise than when the frame was frozen: a new chance to pass."""
        first = test.parts[0]
        before, task = Task.from_record(first.aliases), self.settings.task(test.task).for_frame(first.aliases)
        has_moved = any(before.is_unlisted(each.label) != task.is_unlisted(each.label) for each in slices)
        if not slices and before.listed != task.listed:  # only the frame's record tells what the machine gave
            classes = set(json.loads(first.labels or "[]"))
            was, now = (classes & set(map(digest, own.listed)) if own.listed else classes for own in (before, task))
            has_moved = was != now
        return test.contract.pays_for_looks and (has_moved or before.separator != task.separator)

    def classes(self, test: PlannedTest, slices: list[Slice]) -> list[str]:
        """The keys of the machine's labels, without stray output, the commonest first."""
        counts = label_counts(self.settings.task(test.task), slices)
        return sorted((key for key in counts if counts[key] >= MIN_USES), key=lambda key: (-counts[key], key))

    def renamed_label(self, test: PlannedTest, slices: list[Slice]) -> str | None:
        """Why a new frame must wait, if its source seems to have renamed a label that frozen answers give."""
        task = self.settings.task(test.task)
        last = next(
            (each for each in reversed(self.frames) if (each.task, each.source) == (test.task, test.source)), None
        )
        labeller = ("model_version", "prompt_version", "reading")
        if test.contract.scores or not last or all(getattr(last, name) == getattr(test, name) for name in labeller):
            return None
        answered: Counter[str | None] = Counter()
        for said, count in self._said[test.task, _ANY_PERIOD].items():
            answered[task.key(said.label)] += count * (said.reading == test.reading)
        # A frame of format 1 records no labels, so people's undeclared ones stand in for them.
        earlier = set(json.loads(last.labels) if last.labels else map(digest, answered.keys() - task.declared.keys()))
        spellings = {each.label for own in (slices, self._said[test.task, _ANY_PERIOD]) for each in own}
        earlier |= {digest(label_key(each)) for each in spellings if digest(plain_key(each)) in earlier}
        machine = label_counts(task, slices)
        gone = [key for key in answered if key and key not in machine and digest(key) in earlier]
        added = [key for key in self.classes(test, slices) if digest(key) not in earlier and not answered[key]]
        for old, new in product(sorted(gone, key=lambda key: (-answered[key], key)), added):
            if answered[old] >= MIN_USES and not {old, new} <= task.declared.keys():
                return (
                    f"Earlier answers give the label '{old}', but {test.source} now gives '{new}' and never '{old}'. "
                    f"If they are one label, set `aliases: {json.dumps({old: new}, ensure_ascii=False)}` for the task "
                    f"'{test.task}' in labelcert_tasks; and if only the name changed, set `reuse_sample: true` on "
                    "its contracts too, which keeps the sample. If they differ, list both in the task's `labels`."
                )
        return None
