"""One person's answers from the page, in the ledger."""

from collections.abc import Sequence
from datetime import datetime, timezone
from operator import itemgetter
from typing import NamedTuple

from labelcert.cli.answers import ledger
from labelcert.cli.queue import same_person
from labelcert.cli.report import Row
from labelcert.cli.warehouse import Warehouse

_ORIGIN = "page#{time}-{person}"


class Given(NamedTuple):
    """An answer, or without a label a skip."""

    task: str
    item_id: str
    label: str | None

    @classmethod
    def of(cls, row: Row) -> "Given":
        return cls(row["task"], row["item_id"], row["label"])

    @property
    def name(self) -> str:
        label = "a skip" if self.label is None else f"“{self.label}”"
        return f"{label} for item {self.item_id}" + ("" if self.task == "default" else f", task {self.task}")


class OwnAnswers:
    """Use it inside `connected(writes=True)`, with the lock held, and `read` first."""

    def __init__(self, warehouse: Warehouse, annotator: str, task: str | None) -> None:
        self._warehouse, self._annotator, self._task = warehouse, annotator, task
        started, person = datetime.now(timezone.utc), same_person(annotator).replace("/", "-")
        self.origin = _ORIGIN.format(time=f"{started:%Y%m%dT%H%M%S}", person=person)
        self.saved = 0
        """The answers of this run that stand."""
        self._last: Row | None = None

    @property
    def last(self) -> Given | None:
        """It may be from an earlier run."""
        return Given.of(self._last) if self._last else None

    def read(self) -> None:
        literal, group = self._warehouse.literal, "partition by annotator_id, task"
        rows = self._warehouse.rows(
            f"""select * from (
                select
                    task, item_id, annotator_id, label, is_blind, labeled_at, origin,
                    row_number() over ({group} order by labeled_at desc, item_id desc) as recency,
                    count(case when origin = {literal(self.origin)} then 1 end) over ({group}) as saved
                from {self._warehouse.table("imported_answers")}
                where origin like {literal(_ORIGIN.format(time="%", person="%"))}
            ) as answers where recency = 1"""
        )
        own = [row for row in rows if self._is_own(row)]
        self.saved = sum(row["saved"] for row in own)
        self._last = max(own, key=itemgetter("labeled_at", "item_id"), default=None)

    def save(self, given: Sequence[Given]) -> list[Given]:
        """Add the answers that are new, and return those that an earlier answer keeps out."""
        own, rows = {"annotator_id": self._annotator, "is_blind": True, "origin": self.origin}, list[Row]()
        for each in given:
            rows.append(each._asdict() | own | {"labeled_at": _time_after(rows[-1] if rows else self._last)})
        if added := ledger.save(self._warehouse, rows).added:
            self.saved, self._last = self.saved + len(added), added[-1]
        if len(added) == len(given):
            return []
        held = self._warehouse.select_items("imported_answers", (each.item_id for each in given))
        standing = {Given.of(row) for row in held if self._is_own(row) and row["is_blind"]}
        return [each for each in given if each not in standing]

    def take_back(self, given: Given) -> tuple[bool, str]:
        """Remove this answer if it is the last, and no build has read it. Returns whether it went, and a notice."""
        if not self._last or self.last != given:
            return False, "That is no longer your last answer, so nothing was taken back."
        if ledger.frozen_among(self._warehouse, [self._last]):
            return False, f"A build has read {given.name}, so it stands."
        values = {name: self._last[name] for name in ("origin", "task", "item_id", "labeled_at")}
        ledger.remove(self._warehouse, **values)
        self.read()
        return True, f"Took back {given.name}."

    def _is_own(self, row: Row) -> bool:
        return self._task in (None, row["task"]) and same_person(row["annotator_id"]) == same_person(self._annotator)


def _time_after(last: Row | None) -> str:
    """The ledger keeps whole seconds, and only their order tells which answer was the last."""
    now = f"{datetime.now(timezone.utc):{ledger.TIME}}"
    return max(now, ledger.next_second(last["labeled_at"])) if last else now
