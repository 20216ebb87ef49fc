"""How a bundle's certificates differ from what its evidence gives."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from labelcert.cli.bundle.evidence import Sampled
from labelcert.cli.bundle.replay import Replay
from labelcert.cli.certificate import evidence
from labelcert.cli.report import Row
from labelcert.engine.grouping import by
from labelcert.engine.looks import share_of_look

LEFT_OUT = ("forecast", "changes")
"""Tables that a bundle does without: one is no result, and the other rests on an earlier period."""

_UNCHECKED = {"reason", "statement", "items_outside_frame", "labels_needed", "is_latest", "age"}
_SLACK = 1 + 1e-9


class Checked(NamedTuple):
    faults: list[str]
    statements: list[str | None]
    """For each certificate, as the evidence gives it. One that is not met claims nothing, and is not recomputed."""


def check(replay: Replay, certificates: list[Row]) -> Checked:
    checked = Checked([*_missing_looks(replay), *_second_stages(replay)], [])
    for stated in certificates:
        found = _recomputed(replay, stated) if stated["status"] == "met" else {}
        checked.statements.append(found.get("statement"))
        faults = _differences(replay, stated, found) if found else ()
        checked.faults.extend(f"{stated['contract_id']}: {fault}." for fault in faults)
    return checked


def _recomputed(replay: Replay, stated: Row) -> Row:
    """A certificate and the period's rows behind it."""
    own, tests = {name: stated[name] for name in ("contract_id", "period")}, replay.own_tests(stated)

    def rows_of(name: str) -> list[Row]:
        return [] if name in LEFT_OUT else [row for row in replay.results.rows(name) if own.items() <= row.items()]

    spellings: dict[str, Counter[str]] = {test.source_name: Counter() for test in tests if test.parts}
    for test in tests:
        for tally in (tally for frame_id in test.frame_ids for tally in replay.tallies[frame_id]):
            spellings[test.source_name][tally.label] += tally.item_count
    rules = by(replay.decisions.rules, "contract_id", "period", "decision")[(*own.values(), "machine")]
    behind = evidence.behind(
        tests[0].contract, replay.task(tests[0].task), rows_of, (rule._asdict() for rule in rules), spellings
    )
    (certificate,) = rows_of("certificates")
    return certificate | {name: rows for name, rows in behind.items() if name not in LEFT_OUT}


def _differences(replay: Replay, stated: Row, found: Row) -> Iterator[str]:
    """For a certificate that is stated to be met. Its wording may be another release's, so it is not compared."""
    if found["status"] != "met":
        yield f"the evidence makes it {found['status']}"
        return
    for name in (name for name in found if name not in _UNCHECKED):
        given = stated.get(name)
        if name == "prevalence":
            given = [row for row in given or () if row["period"] == stated["period"]]
        if not _is_same(given, found[name]):
            is_table = isinstance(found[name], list | dict)
            yield f"its {name} differ from the evidence's" if is_table else f"{name} is {found[name]!r}, not {given!r}"
    if items := _resampled(replay, stated):
        yield f"the sample or its answers differ, as on the item {min(items)!r}"
    if "rules" in found:
        answered = replay.peoples_labels(stated)
        kept = sum(item not in answered for item, _ in replay.machine_labels(stated))
        if kept != (given := stated["decisions"].get("machine", 0)):
            yield f"{kept:,} items keep the machine's label, not {given:,}"
    yield from _overspent(replay, stated)


def _missing_looks(replay: Replay) -> Iterator[str]:
    """Looks are numbered from 1, and a test that has read an answer has one."""
    spent = by(replay.tables.looks, "task", "period", "kind")
    gaps = {place: set(range(1, len(own) + 1)) - {each.look for each in own} for place, own in spent.items()}
    lacking = {
        (*place, look) for place, own in gaps.items() for look in own if look < max(e.look for e in spent[place])
    }
    for task, period, kind, look in sorted(lacking | {each[:4] for each in replay.decisions.looks}):
        yield f"Look {look} of {kind} on task {task!r}, period {period!r}, is missing."


def _second_stages(replay: Replay) -> Iterator[str]:
    """The frame of a rate's second stage must be the sample that the first stage draws."""
    drawn = by((each for each in replay.decisions.handed_on if each.item_id is not None), "test_key")
    for test in (test for test in replay.tests if test.parts and test.contract.first_stage_size and test.tier > 1):
        stretches = replay.items.stretches(replay.frames[test.frame_ids[0]])
        frozen = {
            item: weight
            for frame, ids in stretches
            for item, weight in zip(ids.texts.tolist(), map(float, frame.items.weight), strict=True)  # type: ignore[arg-type]
        }
        if not _is_same(frozen, {each.item_id: each.weight for each in drawn[test.parent_key]}):
            yield f"{test.contract.id}: the items that {test.source} labelled are not the first stage's sample."


def _resampled(replay: Replay, stated: Row) -> set[str]:
    """The items on which the sample that is drawn again differs from the one in the bundle."""
    own = (stated["contract_id"], stated["period"])
    again = (Sampled._make(map(row.get, Sampled._fields)) for row in replay.results.rows("sample"))
    one, other = ({(e.source, e.item_id): e for e in rows if e[:2] == own} for rows in (replay.tables.sample, again))
    return {key[1] for key in one.keys() | other.keys() if not _is_same(one.get(key), other.get(key))}


def _overspent(replay: Replay, stated: Row) -> Iterator[str]:
    sharers = by(replay.tables.looks, "task", "period", "kind", "look", "parent_key")
    tiers = by(replay.decisions.tiers, "test.contract.id", "test.period")[stated["contract_id"], stated["period"]]
    for contract, look in ((tier.test.contract, tier.evaluation.look) for tier in tiers if tier.evaluation):
        parts = len(contract.source) * max(len({each.test_key for each in sharers[(*look[:4], None)]}), 1)
        allowed = (1 - contract.confidence) * (share_of_look(look.look) / parts if contract.pays_for_looks else 1)
        if look.level > allowed * _SLACK:
            yield f"look {look.look} has the level {look.level:.3g}, and may have {allowed:.3g}"


def _is_same(given: Any, found: Any) -> bool:
    """Warehouses and library versions differ in a number's last digits."""
    if isinstance(found, dict):
        return (
            isinstance(given, dict)
            and given.keys() == found.keys()
            and all(_is_same(given[k], found[k]) for k in found)
        )
    if isinstance(found, list | tuple):
        return isinstance(given, list | tuple) and len(given) == len(found) and all(map(_is_same, given, found))
    if isinstance(found, float) and isinstance(given, int | float):
        return math.isclose(given, found, rel_tol=1e-6, abs_tol=1e-9)
    return bool(given == found)
