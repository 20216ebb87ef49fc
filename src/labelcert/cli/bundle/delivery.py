"""Whether a delivered file holds the labels that a certificate covers: all of them, unchanged, and no others."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from labelcert.cli.bundle.replay import Replay
from labelcert.cli.bundle.scratch import Scratch
from labelcert.cli.files.tables import read_table
from labelcert.cli.report import Row
from labelcert.cli.rows import grouped
from labelcert.errors import InputError
from labelcert.words import counted

_SCOPES = ("contract_id", "task", "period")
_MARKS = ("human", "review", "provisional")
"""The decisions by which a file says that a row is not the machine's certified label."""

_OUTCOMES = """
    with compared as (
        select
            own.item_id,
            case
                when matching.item_id is not null then 'same'
                when kept.item_id is not null then 'changed'
                when own.label_key is null or own.is_marked then 'unchecked'
                else 'uncovered'
            end as outcome
        from own
        left join (select distinct item_id, label_key from expected) as matching using (item_id, label_key)
        left join (select item_id from expected where is_required) as kept using (item_id)
        union all
        select item_id, 'missing' from expected anti join own using (item_id) where is_required
    )
    select outcome, count(*), min(item_id) from compared group by outcome
"""
_FAULTS = {
    "missing": "lacks {} that the certificate covers, such as {!r}. The promise is for all of them together",
    "changed": "has another label than the certified one on {}, such as {!r}",
    "uncovered": (
        "has a label that the certificate does not cover on {}, such as {!r}. If people gave it, say so with `human` "
        "in a column `decision`"
    ),
}


class _Delivered(NamedTuple):
    item_id: str
    label: str
    decision: str
    contract_id: str
    task: str
    period: str


class _Key(NamedTuple):
    label: str
    label_key: str | None


class _Expected(NamedTuple):
    item_id: str
    label_key: str | None
    is_required: bool


class Delivery(NamedTuple):
    holds: bool
    sentences: list[str]


def check_delivery(scratch: Scratch, replay: Replay, certificates: list[Row], path: Path, encoding: str) -> Delivery:
    """Rows go to certificates by the columns contract_id, task and period. Where several fit, one must hold."""
    table = read_table(path, _Delivered._fields, encoding)
    if not {"item_id", "label"} <= set(table.columns):
        raise InputError(f"{path.name} has the columns {', '.join(table.columns)}; it needs item_id and label")
    cells = ([record.cells.get(name, "").strip() for name in _Delivered._fields] for record in table.records)
    scratch.load("delivered", _Delivered, cells)
    keeping = {row["task"] for row in certificates if row["items_kept"] is not None}
    candidates = [
        row for row in certificates if row["status"] == "met" and (row["items_kept"] or row["task"] not in keeping)
    ]
    scopes = [name for name in _SCOPES if name in table.columns]
    found, rest = list[Delivery](), scratch.rows("select count(*) from delivered")[0][0]
    for own in grouped(candidates, *scopes).values() if scopes else [candidates] * bool(candidates):
        if size := _select_rows(scratch, replay, own[0], scopes):
            tried = [_compare(scratch, replay, row, scopes, path.name) for row in own]
            found.append(max(tried, key=lambda each: each.holds))
            rest -= size
    if not found:
        return Delivery(False, [f"No row of {path.name} belongs to a contract that is met."])
    others = [f"{counted(rest, 'other row')} of {path.name} belong to no met contract here, and are not checked."]
    return Delivery(
        all(each.holds for each in found), [*chain(*(each.sentences for each in found)), *others * bool(rest)]
    )


def _select_rows(scratch: Scratch, replay: Replay, certificate: Row, scopes: list[str]) -> int:
    """Make the table `own` of the rows that may be the certificate's, and count them."""
    task = replay.task(certificate["task"])
    scratch.load(
        "keys", _Key, ((each, task.key(each)) for (each,) in scratch.rows("select distinct label from delivered"))
    )
    scratch.rows(
        f"create or replace table own as select item_id, label_key, lower(decision) in {_MARKS} as is_marked "
        f"from delivered inner join keys using (label) where true {''.join(f' and {name} = ?' for name in scopes)}",
        *(certificate[name].strip() for name in scopes),
    )
    return int(scratch.rows("select count(*) from own")[0][0])


def _compare(scratch: Scratch, replay: Replay, certificate: Row, scopes: list[str], file: str) -> Delivery:
    _select_rows(scratch, replay, certificate, scopes)
    scratch.load("expected", _Expected, _expected(replay, certificate))
    outcomes = {outcome: rest for outcome, *rest in scratch.rows(_OUTCOMES)}
    faults = [
        f"{certificate['contract_id']}: {file} {text.format(counted(outcomes[name][0], 'item'), outcomes[name][1])}."
        for name, text in _FAULTS.items()
        if name in outcomes
    ]
    same, unchecked = (outcomes.get(name, [0])[0] for name in ("same", "unchecked"))
    said = f"{certificate['contract_id']}: {file} has every label that the certificate covers, and {same:,} rows match."
    said += f" Not checked: {counted(unchecked, 'row')} without a label, or marked as not the machine's." * bool(
        unchecked
    )
    return Delivery(not faults, faults or [said])


def _expected(replay: Replay, certificate: Row) -> Iterator[tuple[str, str | None, bool]]:
    """An item that people answered may have their label, or be left out."""
    answered, task, keys = replay.peoples_labels(certificate), replay.task(certificate["task"]), dict[str, str | None]()
    for item, label in replay.machine_labels(certificate):
        yield item.strip(), keys.get(label) or keys.setdefault(label, task.key(label)), item not in answered
    yield from ((item.strip(), key, False) for item, key in answered.items())
