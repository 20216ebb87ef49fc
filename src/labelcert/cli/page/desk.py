"""One annotator's way through the queue. The warehouse is open only while a step lasts."""

from collections.abc import Sequence
from datetime import datetime, timezone

from labelcert.cli import queue
from labelcert.cli.answers import ledger
from labelcert.cli.report import Row
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError


class Desk:
    def __init__(self, warehouse: Warehouse, annotator: str, task: str | None, added_labels: Sequence[str]) -> None:
        if not annotator.strip():
            raise InputError("--annotator is empty; give the name of who is answering")
        self._warehouse, self._task, self._added_labels = warehouse, task, added_labels
        self.annotator = annotator.strip()
        self.origin = (
            f"page#{datetime.now(timezone.utc):%Y%m%dT%H%M%S}-{queue.same_person(annotator).replace('/', '-')}"
        )
        self.saved: list[tuple[str, str]] = []
        self._offered: dict[tuple[str, str], list[str]] = {}

    def state(self) -> Row:
        with self._warehouse.connected():
            return self._state()

    def answer(self, task: str, item_id: str, label: str | None) -> Row:
        """Save an answer, or with None a skip, to an item that the page has shown."""
        if (task, item_id) not in self._offered or label not in (*self._offered[task, item_id], None):
            raise InputError("this item or label is not one that the page showed; reload the page")
        row = {"task": task, "item_id": item_id, "annotator_id": self.annotator, "label": label, "is_blind": True}
        row |= {"labeled_at": f"{datetime.now(timezone.utc):{ledger.TIME}}", "origin": self.origin}
        with self._warehouse.connected(writes=True):
            plan = ledger.save(self._warehouse, [row])
            self.saved += [(task, item_id)] * len(plan.added)
            notice = "You had answered that item before, and the first answer stands." if plan.warnings else None
            return self._state() | {"notice": notice}

    def take_back(self) -> Row:
        """Remove the last answer, unless a build has frozen it."""
        with self._warehouse.connected(writes=True):
            if not self.saved:
                return self._state() | {"notice": "There is no answer to take back."}
            task, item_id = self.saved[-1]
            values = {"origin": self.origin, "task": task, "item_id": item_id}
            if ledger.find(self._warehouse, **values)[1]:
                return self._state() | {"notice": "A build has read your last answer, so it stands."}
            ledger.remove(self._warehouse, **values)
            self.saved.pop()
            return self._state() | {"notice": "Your last answer was taken back."}

    def _state(self) -> Row:
        labels = queue.labels_by_task(self._warehouse, self._added_labels)
        queue.check_task(self._task, labels)
        items = queue.open_items(self._warehouse, self._task, self.annotator)
        state = {"annotator": self.annotator, "saved": len(self.saved), "left": len(items), "item": None}
        if not items:
            return state
        item = items[0]
        offered = self._offered[item.task, item.item_id] = queue.choices(labels, item.task)
        shown = {"task": item.task, "item_id": item.item_id, "fields": list(item.fields.items()), "labels": offered}
        return state | {"item": shown}
