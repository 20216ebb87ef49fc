"""The ledger `labelcert_imported_answers`. It holds at most one answer and one skip per annotator and item."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from labelcert.cli.queue import same_person
from labelcert.cli.report import Row
from labelcert.cli.warehouse import Warehouse
from labelcert.engine.settings import Settings

TIME = "%Y-%m-%d %H:%M:%S"

_NAME = "imported_answers"


@dataclass
class Plan:
    """What saving some rows comes to."""

    added: list[Row] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    warnings: dict[str, list[str]] = field(default_factory=dict)
    """For each kind of surprise, the items that it concerns."""
    contradicted: set[str] = field(default_factory=set)
    """The earlier imports that the rows contradict."""

    def warn(self, kind: str, row: Row) -> None:
        self.warnings.setdefault(kind, []).append(row["item_id"])


def key(row: Row) -> tuple[str, str, str]:
    return row["task"], row["item_id"], same_person(row["annotator_id"])


def _label_key(row: Row, settings: Settings) -> str | None:
    return settings.task(row["task"]).key(row["label"])


def _by_key(rows: Iterable[Row]) -> dict[tuple[str, str, str], list[Row]]:
    groups: dict[tuple[str, str, str], list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def _time(staged: Row) -> str:
    """A staged answer's time as the ledger writes it. A missing one sorts first."""
    return f"{staged['labeled_at']:{TIME}}" if staged["labeled_at"] else ""


def next_second(time: str) -> str:
    return f"{datetime.strptime(time, TIME) + timedelta(seconds=1):{TIME}}"


def plan(rows: list[Row], saved: list[Row], staged: list[Row], frozen: list[Row], settings: Settings) -> Plan:
    """Which rows to add, given the ledger's rows, and the answers that the last build saw and froze."""
    result, held, seen, read = Plan(), _by_key(saved), _by_key(staged), _by_key(frozen)
    for row in sorted(rows, key=lambda row: (row["labeled_at"], row["is_blind"])):
        own, label = held.setdefault(key(row), []), _label_key(row, settings)
        first = next((other for other in own if other["label"] is not None or label is None), None)
        if first:
            is_same = _label_key(first, settings) == label
            result.skipped["already imported" if is_same else "changed"] += 1
            if not is_same or (first["is_blind"] and not row["is_blind"]):
                result.warn("was blind" if is_same else "changed", row)
                result.contradicted |= {first["origin"]} - {row["origin"]}
            continue
        # Who has seen the machine's answer to an item cannot answer it blind later.
        row = row | {"is_blind": row["is_blind"] and all(other["is_blind"] for other in own)}
        sightings = [_time(other) for other in seen.get(key(row), []) if not other["is_blind"]]
        if row["is_blind"] and sightings and min(sightings) <= row["labeled_at"]:
            result.skipped["seen before"] += 1
            result.warn("seen before", row)
            continue
        if label and any(_label_key(other, settings) not in (None, label) for other in read.get(key(row), [])):
            result.warn("frozen", row)
        # Two different answers with one time would stop every build.
        while row["labeled_at"] in map(_time, seen.get(key(row), [])):
            row["labeled_at"] = next_second(row["labeled_at"])
        own.append(row)
        result.added.append(row)
    return result


def save(warehouse: Warehouse, rows: list[Row], dry_run: bool = False) -> Plan:
    """Add the rows that are new, in one statement."""
    _guard(warehouse)
    # Builds tell annotators apart by their exact names, so `Ann` takes the spelling of an earlier `ann`.
    people = [*_people(warehouse, "stg_answers"), *_people(warehouse, _NAME), *rows]
    names = {same_person(row["annotator_id"]): row["annotator_id"] for row in reversed(people)}
    rows = [row | {"annotator_id": names[same_person(row["annotator_id"])]} for row in rows]
    ids = [row["item_id"] for row in rows]
    saved, staged, frozen = (warehouse.select_items(name, ids) for name in (_NAME, "stg_answers", "int_answers"))
    result = plan(rows, saved, staged, frozen, warehouse.settings)
    if result.added and not dry_run:
        table = warehouse.table(_NAME)
        insert = f"insert into {table} ({', '.join(warehouse.node(_NAME).columns)})"
        with warehouse.staged(_NAME, result.added) as added:
            warehouse.commit(f"{insert}\n{added}", _row_count_sql(warehouse, table))
    return result


def imports(warehouse: Warehouse) -> list[Row]:
    """Each origin, with its number of answers and the time of the last."""
    columns = "origin, count(*) as answers, max(labeled_at) as last_time"
    return warehouse.select(_NAME, "group by origin order by last_time, origin", columns)


def find(warehouse: Warehouse, **values: str) -> list[Row]:
    """The rows with these values."""
    return warehouse.select(_NAME, f"where {_condition(warehouse, values)}")


def frozen_among(warehouse: Warehouse, rows: list[Row]) -> list[Row]:
    """Those of the ledger's rows that a build has frozen."""
    _guard(warehouse)
    frozen = warehouse.select_items("int_answers", (row["item_id"] for row in rows))
    read = {(key(row), _label_key(row, warehouse.settings)) for row in frozen}
    return [row for row in rows if row["is_blind"] and (key(row), _label_key(row, warehouse.settings)) in read]


def remove(warehouse: Warehouse, **values: str) -> None:
    """Delete the rows with these values. The row count is recorded first, since a ledger must never hold fewer."""
    _guard(warehouse)
    table, condition = warehouse.table(_NAME), _condition(warehouse, values)
    deletion = f"delete from {table} where {condition}"
    if warehouse.dialect == "spark":  # its plain tables have no DELETE, and cannot be overwritten from themselves
        kept = warehouse.select(_NAME, f"where not ({condition})")
        deletion = f"insert overwrite {table}\n{warehouse.values(_NAME, kept)}" if kept else f"truncate table {table}"
    warehouse.commit(_row_count_sql(warehouse, f"(select * from {table} where not ({condition}))"), deletion)


def _people(warehouse: Warehouse, name: str) -> list[Row]:
    return warehouse.select(name, "where annotator_id is not null", "distinct annotator_id")


def _condition(warehouse: Warehouse, values: dict[str, str]) -> str:
    return " and ".join(f"{column} = {warehouse.literal(value)}" for column, value in values.items())


def _guard(warehouse: Warehouse) -> None:
    """Take the lock, and never record a row count that would hide lost rows."""
    warehouse.hold_lock()
    warehouse.macro("_check_seals", names=[f"labelcert_{_NAME}"])


def _row_count_sql(warehouse: Warehouse, relation: str) -> str:
    return str(warehouse.macro("_seal", name=f"labelcert_{_NAME}", relation=relation))
