"""Whether a delivered file holds the labels that a certificate covers: all of them, unchanged, and no others."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from labelcert.cli.bundle.replay import Replay
from labelcert.cli.bundle.scratch import Scratch
from labelcert.cli.files.tables import read_table
from labelcert.cli.report import Row
from labelcert.errors import InputError
from labelcert.words import counted

_SCOPES = ("contract_id", "task", "period")
_MARKS = ("human", "review", "provisional")
"""The decisions by which a file says that a row is not the machine's certified label."""

_IS_OWN = " and ".join(f"{name} in ('', ?)" for name in _SCOPES)
"""A row that does not say whose it is may be any certificate's."""

_OUTCOMES = f"""
    with own as (
        select item_id, label_key, lower(decision) in {_MARKS} as is_marked
        from delivered inner join keys using (label)
        where {_IS_OWN}
    ),

    compared as (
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
    "missing": "lacks {} that the result covers, such as {!r}. It holds only for all of them together",
    "changed": "has another label than the bundle on {}, such as {!r}",
    "uncovered": (
        "has a label that the result does not cover on {}, such as {!r}. If people gave it, say so with `human` in a "
        "column `decision`"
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
    scopes = _load(scratch, path, encoding)
    keeping = {row["task"] for row in certificates if row["items_kept"] is not None}
    met = [row for row in certificates if row["status"] == "met" and (row["items_kept"] or row["task"] not in keeping)]
    sizes = {
        each[:-1]: each[-1]
        for each in scratch.rows(f"select {', '.join(_SCOPES)}, count(*) from delivered group by all")
    }
    tried, others = dict[str, Delivery](), dict(sizes)
    for row in met:
        if own := [each for each in sizes if all(a in ("", b) for a, b in zip(each, _scope(row), strict=True))]:
            tried[row["contract_id"]] = _compare(scratch, replay, row, path.name)
            others = {each: size for each, size in others.items() if each not in own}
    if not tried:
        example = "".join(
            f" Its {name} is {value!r}." for name, value in zip(_SCOPES, next(iter(sizes), ()), strict=False) if value
        )
        return Delivery(False, [f"No row of {path.name} belongs to a contract that is met in this bundle.{example}"])
    alike = {row["contract_id"]: [row[name] for name in scopes] for row in met}
    best = dict.fromkeys(
        max((other for other in tried if alike[other] == alike[name]), key=lambda other: tried[other].holds)
        for name in tried
    )
    sentences = [sentence for name in best for sentence in tried[name].sentences]
    sentences += [
        f"{row['contract_id']}: {path.name} is not shown to hold its labels."
        for row in met
        if row["contract_id"] not in best
    ]
    if others:
        sentences.append(f"Not checked: {counted(sum(others.values()), 'row')} of other contracts, tasks or periods.")
    return Delivery(all(tried[name].holds for name in best), sentences)


def _load(scratch: Scratch, path: Path, encoding: str) -> list[str]:
    """Make the table `delivered`, and return those of the _SCOPES that the file has."""
    table = read_table(path, _Delivered._fields, encoding)
    if not {"item_id", "label"} <= set(table.columns):
        raise InputError(f"{path.name} has the columns {', '.join(table.columns)}; it needs item_id and label")
    rows = ([record.cells.get(name, "").strip() for name in _Delivered._fields] for record in table.records)
    scratch.load("delivered", _Delivered, ([*cells, _without_midnight(period)] for *cells, period in rows))
    return [name for name in _SCOPES if name in table.columns]


@cache
def _without_midnight(period: str) -> str:
    """A spreadsheet gives a date a time."""
    return re.sub(r"[ T]00:00:00$", "", period)


def _scope(certificate: Row) -> list[str]:
    return [
        certificate["contract_id"].strip(),
        certificate["task"].strip(),
        _without_midnight(certificate["period"].strip()),
    ]


def _compare(scratch: Scratch, replay: Replay, certificate: Row, file: str) -> Delivery:
    task, labels = replay.task(certificate["task"]), scratch.rows("select distinct label from delivered")
    scratch.load("keys", _Key, ((label, task.key(label)) for (label,) in labels))
    scratch.load("expected", _Expected, _expected(replay, certificate))
    outcomes = {outcome: rest for outcome, *rest in scratch.rows(_OUTCOMES, *_scope(certificate))}
    faults = [
        f"{certificate['contract_id']}: {file} {text.format(counted(outcomes[name][0], 'item'), outcomes[name][1])}."
        for name, text in _FAULTS.items()
        if name in outcomes
    ]
    same, unchecked = (outcomes.get(name, [0])[0] for name in ("same", "unchecked"))
    which = "is certified" if certificate["items_kept"] else "was assessed, though no single one is certified"
    said = f"{certificate['contract_id']}: {file} has every label that {which}, and {same:,} rows match."
    if unchecked:
        said += f" Not checked: {counted(unchecked, 'row')} without a label, or marked as not the machine's."
    return Delivery(not faults, faults or [said])


def _expected(replay: Replay, certificate: Row) -> Iterator[tuple[str, str | None, bool]]:
    """An item that people answered may have their label, or be left out."""
    answered, key = replay.peoples_labels(certificate), cache(replay.task(certificate["task"]).key)
    yield from ((item.strip(), key(label), item not in answered) for item, label in replay.machine_labels(certificate))
    yield from ((item.strip(), label_key, False) for item, label_key in answered.items())
