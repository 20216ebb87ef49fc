"""One annotator's way through the queue. The warehouse is open only while a step lasts."""

from collections.abc import Sequence
from datetime import datetime, timezone

from labelcert.cli import queue
from labelcert.cli.answers import ledger
from labelcert.cli.choices import Choices, choices_key, read_choices
from labelcert.cli.page.keys import number_keys
from labelcert.cli.report import Row
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError

_ORIGIN = "page#{time}-{person}"


class Desk:
    def __init__(self, warehouse: Warehouse, annotator: str, task: str | None, added_labels: Sequence[str]) -> None:
        if not annotator.strip():
            raise InputError("--annotator is empty; give the name of who is answering")
        self._warehouse, self._task, self._added_labels = warehouse, task, added_labels
        self.annotator = annotator.strip()
        started, person = datetime.now(timezone.utc), queue.same_person(annotator).replace("/", "-")
        self.origin = _ORIGIN.format(time=f"{started:%Y%m%dT%H%M%S}", person=person)
        self.saved = 0
        """The answers of this run that stand."""
        self.notes: list[str] = []
        self._offered: dict[tuple[str, str], list[str]] = {}
        self._choices: dict[str, Choices] = {}
        self._choices_key: list[Row] | None = None

    def state(self) -> Row:
        with self._warehouse.connected():
            self._warehouse.check_ledgers()
            self._choices_key = None
            return self._state(self._answers())

    def answer(self, task: str, item_id: str, label: str | None) -> Row:
        """Save an answer, or with None a skip, to an item that the page has shown."""
        if (task, item_id) not in self._offered or label not in (*self._offered[task, item_id], None):
            raise InputError("this item or label is not one that the page showed; reload the page")
        row = {"task": task, "item_id": item_id, "annotator_id": self.annotator, "label": label, "is_blind": True}
        with self._warehouse.connected(writes=True):
            answers = self._answers()
            # The ledger keeps whole seconds, and only their order tells which answer was the last.
            after = [ledger.next_second(last["labeled_at"]) for last in answers[-1:]]
            time = max([f"{datetime.now(timezone.utc):{ledger.TIME}}", *after])
            plan = ledger.save(self._warehouse, [row | {"labeled_at": time, "origin": self.origin}])
            notice = None if plan.added else "You had answered that item before, and the first answer stands."
            return self._state(answers + plan.added) | {"notice": notice}

    def take_back(self, task: str, item_id: str, label: str | None) -> Row:
        """Remove this answer if it is the last, unless a build has frozen it. Asking twice removes nothing more."""
        with self._warehouse.connected(writes=True):
            answers = self._answers()
            last = answers[-1] if answers else None
            if not last or (last["task"], last["item_id"], last["label"]) != (task, item_id, label):
                notice = "That is no longer your last answer, so nothing was taken back."
                return self._state(answers) | {"notice": notice}
            values = {name: last[name] for name in ("origin", "task", "item_id", "labeled_at")}
            if ledger.frozen_among(self._warehouse, [last]):
                return self._state(answers) | {"notice": f"A build has read {_named(last)}, so it stands."}
            ledger.remove(self._warehouse, **values)
            return self._state(answers[:-1], first=(task, item_id)) | {"notice": f"Took back {_named(last)}."}

    def _answers(self) -> list[Row]:
        """What this person has answered on the page, in this run or an earlier one, oldest first."""
        pattern = self._warehouse.literal(_ORIGIN.format(time="%", person="%"))
        rows = self._warehouse.select("imported_answers", f"where origin like {pattern} order by labeled_at, item_id")
        own = (row for row in rows if queue.same_person(row["annotator_id"]) == queue.same_person(self.annotator))
        return [row for row in own if self._task in (None, row["task"])]

    def _current_choices(self) -> dict[str, Choices]:
        """Read again only once a build or an import has changed them, since a machine may give thousands of labels."""
        key = choices_key(self._warehouse)
        if key != self._choices_key:
            self._choices, self._choices_key = read_choices(self._warehouse, self._added_labels, self._task), key
        return self._choices

    def _state(self, answers: list[Row], first: tuple[str, str] | None = None) -> Row:
        choices = self._current_choices()
        items = queue.open_items(self._warehouse, self._task, self.annotator)
        self.saved = sum(row["origin"] == self.origin for row in answers)
        self.notes = [note for name in sorted({item.task for item in items}) for note in choices[name].notes]
        state: Row = {"annotator": self.annotator, "saved": self.saved, "left": len(items), "item": None, "last": None}
        if answers:
            state["last"] = {name: answers[-1][name] for name in ("task", "item_id", "label")}
            state["last"]["name"] = _named(answers[-1])
        if items:
            item = min(items, key=lambda item: (item.task, item.item_id) != first)
            task = choices[item.task].offered()
            labels = self._offered[item.task, item.item_id] = list(task.labels)
            state["item"] = {
                "task": item.task,
                "item_id": item.item_id,
                "fields": list(item.fields.items()),
                "question": task.question,
                "labels": labels,
                "descriptions": list(task.labels.values()),
                "keys": number_keys(labels),
            }
        return state


def _named(answer: Row) -> str:
    given = "a skip" if answer["label"] is None else f"“{answer['label']}”"
    return f"{given} for item {answer['item_id']}" + ("" if answer["task"] == "default" else f", task {answer['task']}")
