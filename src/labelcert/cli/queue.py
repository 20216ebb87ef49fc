"""The open requests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter, itemgetter

from labelcert.cli.files.tables import as_text, column_name
from labelcert.cli.formats import sheets
from labelcert.cli.report import Row
from labelcert.cli.rows import grouped
from labelcert.cli.warehouse import Warehouse
from labelcert.words import counted

_RESERVED = (*sheets.OWN_COLUMNS, "id", "status")
"""Names that mean something else in a file that comes back."""


@dataclass(frozen=True)
class Item:
    """One task's question on one item."""

    task: str
    item_id: str
    fields: dict[str, str]
    """The queue columns, which are all that annotators see."""
    answers_needed: int = 1
    answered_by: tuple[str, ...] = ()


def same_person(name: str) -> str:
    return " ".join(name.casefold().split())


def answers_since_build(warehouse: Warehouse) -> list[Row]:
    """Who has answered which question in the imported answers that no build has read."""
    return warehouse.select(
        "imported_answers",
        f"""as imported where not exists (
            select 1 from {warehouse.table("stg_answers")} as staged
            where staged.task = imported.task and staged.item_id = imported.item_id
                and staged.annotator_id = imported.annotator_id and staged.label = coalesce(imported.label, '')
        )""",
        "task, item_id, annotator_id, is_blind",
    )


def open_items(
    warehouse: Warehouse, task: str | None = None, annotator: str | None = None, has_fields: bool = True
) -> list[Item]:
    """The queue, less what has been answered since it was built, or by this annotator.

    An item's questions follow one another, at the earliest position that any of them has. So the order is made of the
    queue's positions alone, which tell nothing of the machine's answers.
    """
    columns = "*" if has_fields else "task, item_id, answers_needed, answered_by"
    asked = [
        row for row in warehouse.select("queue", "order by position, task", columns) if task in (None, row["task"])
    ]
    rows = [row for own in grouped(asked, "item_id").values() for row in sorted(own, key=itemgetter("task"))]
    unread = grouped(answers_since_build(warehouse), "task", "item_id")
    # The queue names only those whose answers count. Who has answered in sight of the machine's label cannot help.
    queued = f"where annotator_id is not null and item_id in (select item_id from {warehouse.table('queue')})"
    staged = grouped(warehouse.select("stg_answers", queued, "task, item_id, annotator_id"), "task", "item_id")
    items = []
    for row in rows:
        key = row["task"], row["item_id"]
        new, old = unread.get(key, []), staged.get(key, [])
        earlier = set(row["answered_by"].split(", ") if row["answered_by"] else ())
        needed = row["answers_needed"] - len({answer["annotator_id"] for answer in new if answer["is_blind"]} - earlier)
        people = earlier | {answer["annotator_id"] for answer in new + old}
        if needed > 0 and not (annotator and people and _is_among(annotator, [row["answered_by"] or "", *people])):
            items.append(Item(*key, _shown(warehouse, row) if has_fields else {}, needed, tuple(sorted(people))))
    return items


def with_fields(warehouse: Warehouse, items: Sequence[Item]) -> list[Item]:
    """The items with their queue columns, for a reader who needs those of only a few."""
    rows = warehouse.select_items("queue", (item.item_id for item in items))
    fields = {(row["task"], row["item_id"]): _shown(warehouse, row) for row in rows}
    return [replace(item, fields=fields[item.task, item.item_id]) for item in items]


def by_item(items: Iterable[Item]) -> list[list[Item]]:
    """The questions of each item, from a list in which they follow one another."""
    return [list(own) for _, own in groupby(items, attrgetter("item_id"))]


def first_rows(items: Iterable[Item], limit: int) -> list[Item]:
    """As many whole items as fit in `limit` rows, and at least one."""
    rows: list[Item] = []
    for own in by_item(items):
        if rows and len(rows) + len(own) > limit:
            break
        rows += own
    return rows


def counted_items(items: Iterable[Item]) -> str:
    """`3 items`, or where some have several questions, `5 questions on 3 items`."""
    ids = [item.item_id for item in items]
    return f"{len(ids):,} questions on " * (len(ids) > len(set(ids))) + counted(len(set(ids)), "item")


def _is_among(name: str, lists: list[str]) -> bool:
    """Whether one of the lists, which commas separate, holds the name. Names may hold commas too."""
    return any(f", {same_person(name)}, " in f", {same_person(names)}, " for names in lists)


def field_names(columns: Iterable[str]) -> list[str]:
    """The names that these queue columns have in `Item.fields`."""
    return list(_fields(dict.fromkeys(columns)))


def _shown(warehouse: Warehouse, row: Row) -> dict[str, str]:
    own_columns = warehouse.node("queue").columns
    return _fields({name: value for name, value in row.items() if name not in own_columns})


def _fields(shown: Row) -> dict[str, str]:
    """The queue columns, each under a name that nothing else in an export has."""
    fields: dict[str, str] = {}
    for number, (column, value) in enumerate(shown.items(), start=1):
        name = column_name(column) or f"field_{number}"
        while name in _RESERVED or name in fields or sheets.MACHINE_COLUMN.fullmatch(name):
            name = f"its_{name}"
        fields[name] = as_text(value)
    return fields
