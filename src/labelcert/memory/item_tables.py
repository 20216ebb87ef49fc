"""The result tables with a row for each item or answer. Each function is the twin of the SQL model of its name."""

from collections.abc import Iterator
from math import inf
from typing import Any

import numpy as np

from labelcert.contracts.outcome import Row
from labelcert.engine.decisions import Rule
from labelcert.engine.grouping import by
from labelcert.engine.keys import random_number
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.rules import Rules
from labelcert.memory.build import Build
from labelcert.memory.columns import with_none
from labelcert.memory.frame_items import is_kept
from labelcert.memory.freezing import items_table, rows_for
from labelcert.memory.inputs import Answer
from labelcert.memory.predictions import NO_ITEM, MachineLabels
from labelcert.memory.values import as_text
from labelcert.stats.frame import NOT_ANSWERED

Block = dict[str, Any]
"""Rows as columns. Each is a list, or one value for all the rows."""


def queue(build: Build) -> list[Row]:
    rows = []
    for _, requests in sorted(by(build.decisions.open_requests, "task").items()):
        once = {each.item_id: each for each in sorted(requests, key=lambda each: each.period, reverse=True)}
        in_turn = sorted(once.values(), key=lambda each: (each.batch_number, random_number("queue", each.item_id)))
        rows += [each._asdict() | {"position": position} for position, each in enumerate(in_turn, start=1)]
    if rows and (names := list(build.session.settings.queue_columns)):
        items = items_table(build.tables, names)
        ids, columns, asked = items.texts("item_id"), list(map(items.values, names)), {row["item_id"] for row in rows}
        listed = [at for at, item_id in enumerate(ids) if item_id in asked]
        listed.sort(key=lambda at: [(column[at] is None, as_text(column[at])) for column in columns], reverse=True)
        for place in {(row["task"], row["period"]) for row in rows}:
            is_own = rows_for(items, build.tables.predictions, *place)
            shown = {ids[at]: [column[at] for column in columns] for at in listed if is_own[at]}
            for row in rows:
                if (row["task"], row["period"]) == place:
                    row.update(zip(names, shown.get(row["item_id"], ()), strict=False))
    return rows


def labels(build: Build) -> Iterator[Block]:
    rules = by(build.decisions.rules, "contract_id", "period")
    last_certified = by((rule for rule in build.decisions.rules if rule.is_last_certified), "contract_id")
    panels = by(build.human_labels, "task", "reading", "annotators_per_item")
    shown = {(each.task, each.label_key): each.label for each in build.spellings.values()}
    for test in (test for test in build.tests if test.contract.keeps_labels and test.tier == 1):
        contract = test.contract
        people = {
            each.item_id: shown.get((test.task, each.label_key))
            for each in panels[test.task, test.reading, contract.annotators_per_item]
        }
        inside = _inside(build, rules[contract.id, test.period])
        for block in filter(None, (inside, _outside(build, test, last_certified[contract.id]))):
            ids = build.tables.predictions.ids.texts[block["item"]].tolist()
            human = np.array(list(map(people.get, ids)), dtype=object)
            is_human, machine = human.astype(bool), block["machine_label"]
            yield {
                "item_id": ids,
                "contract_id": contract.id,
                "task": test.task,
                "period": test.period,
                "label": np.where(is_human | (block["decision"] != "machine"), human, machine).tolist(),
                "decision": np.where(is_human, "human", block["decision"]).tolist(),
                "machine_label": machine.tolist(),
                "confidence": with_none(block["confidence"]),
                "source": block["source"].tolist(),
            }


def _routed(own: MachineLabels, rules: list[Rule], source: str | None, kept_as: str) -> Block:
    thresholds: Rules = {rule.spelling: -inf if rule.keeps_all else rule.threshold for rule in rules}
    shown = {rule.spelling: rule.label for rule in rules}
    if kept_as != "machine":  # outside a frame, a spelling that no rule names is shown as it is
        shown = {spelling: shown.get(spelling) or spelling.strip() or None for spelling in own.label.values}
    return {
        "item": own.item,
        "decision": np.array(["review", kept_as], dtype=object)[is_kept(own, thresholds).astype(int)],
        "machine_label": own.label.map(shown.get).array(),
        "confidence": own.confidence.copy(),
        "source": np.full(len(own.item), source, dtype=object),
    }


def _inside(build: Build, rules: list[Rule]) -> Block:
    """The items of the first tier's frame. One that a later tier keeps takes that tier's label."""
    found: Block = {}
    for _, own in sorted(by(rules, "tier").items()):
        items = build.ledgers.frame_items[own[0].frame_id]
        tier = _routed(items.labels, own, own[0].source, "machine")
        tier["decision"][items.earlier_answers != NOT_ANSWERED] = "review"
        found, kept = found or tier, tier["decision"] == "machine"
        rows = np.searchsorted(found["item"], tier["item"][kept])
        for name in ("decision", "machine_label", "confidence", "source"):
            found[name][rows] = tier[name][kept]
    return found


def _outside(build: Build, test: PlannedTest, rules: list[Rule]) -> Block:
    """The items of the test's period that are in no frame."""
    versions = (test.model_version, test.prompt_version)
    parts = [
        part
        for origin, part in build.tables.predictions.parts.items()
        if origin[:3] == (test.task, test.period, test.source)
        and all(wanted in (None, version) for wanted, version in zip(versions, origin[3:], strict=True))
    ]
    if not test.items_outside or not parts:
        return {}
    live = parts[0]
    for part in parts[1:]:
        live = live.followed_by(part)
    if frame := build.frames.get(test.frame_id):
        live = live.take(frame.items.labels.rows_of(live.item) == NO_ITEM)
    spelling = np.argsort(np.argsort(live.label.values))[live.label.codes]
    in_turn = np.lexsort((spelling, live.item))
    live, spelling = live.take(in_turn), spelling[in_turn]
    first = np.flatnonzero(np.diff(live.item, prepend=NO_ITEM))
    once = MachineLabels(live.item[first], live.label.take(first), np.fmin.reduceat(live.confidence, first))
    own = [rule for rule in rules if (rule.model_version, rule.prompt_version) == versions]
    found = _routed(once, own, test.source, "provisional")
    found["decision"][np.maximum.reduceat(spelling, first) != spelling[first]] = "review"
    return found


def escalations(build: Build) -> Iterator[Block]:
    predictions, thresholds = build.tables.predictions, by(build.ledgers.tiers, "test_key")
    closed = by((rule for rule in build.decisions.rules if rule.next_source), "contract_id", "test_key")
    for rule, *_ in closed.values():
        items = build.ledgers.frame_items[rule.frame_id].left_over(thresholds[rule.test_key])
        is_labelled = np.zeros(len(items), dtype=bool)
        for origin, part in predictions.parts.items():
            if origin[:3] == (rule.task, rule.period, rule.next_source):
                is_labelled |= part.rows_of(items) != NO_ITEM
        columns = {"item_id": predictions.ids.texts[items].tolist(), "is_labelled": is_labelled.tolist()}
        yield rule._asdict() | columns | {"tier": rule.tier + 1, "source": rule.next_source}


def excluded_answers(build: Build) -> list[Row]:
    rows = []
    for task, answers in by(build.tables.human_labels, "task").items():
        rows += [
            (task, each.item_id, each.annotator_id, each.label or None, reason)
            for each, reason in zip(answers, _exclusions(build, task, answers), strict=True)
            if reason
        ]
    names = ("task", "item_id", "annotator_id", "label", "reason")
    return [dict(zip(names, row, strict=True)) for row in dict.fromkeys(rows)]


def _exclusions(build: Build, task: str, answers: list[Answer]) -> Iterator[str | None]:
    """For each of a task's answers, why it is no evidence."""
    tests, ranked = by(build.tests, "task")[task], by(build.ranked, "task")[task]
    served, contracts = by(tests, "frame_id"), [test.contract for test in tests]
    is_holding, is_external = any(t.is_holding_answers for t in tests), all(c.is_external for c in contracts)
    wanted = max(
        (inf if c.is_external and c.reads_single_answers else c.annotators_per_item for c in contracts), default=0
    )
    loads_before: dict[str, int] = {}
    for frame_id, item_id in build.frames_holding({each.item_id for each in answers}):
        for test in served[frame_id]:
            loads_before[item_id] = max(test.loads_before, loads_before.get(item_id, 0))
    queued = {each.item_id for each in build.ledgers.requests if each.task == task and not each.answers_before}
    loads = (
        each.first_load
        for each in ranked
        if each.item_id in queued and each.first_load > loads_before.get(each.item_id, inf)
    )
    queue_load, frozen = min(loads, default=inf), by(ranked, "item_id", "annotator_id", "label_key")
    for each in answers:
        spelling = build.spellings[task, each.label]
        read = frozen[each.item_id, each.annotator_id, spelling.label_key] if spelling.label_key else []
        rank = min((own.answer_rank for own in read if own.answer_rank), default=0)
        load = read[0].first_load if read and is_external else None
        reasons = {
            "not blind": not each.is_blind,
            "item is in no frame": each.item_id not in loads_before,
            "annotator is left out": each.annotator_id in build.session.settings.leave_out_annotators,
            "label is unknown": not spelling.is_accepted,
            "loaded with an unknown label": not read and is_holding,
            "differs from the answer that was first read": not read and spelling.label_key,
            "item already had its answers": rank > wanted,
            "read before these labels": load and load <= loads_before.get(each.item_id, 0),
            "loaded with or after answers to the queue": load and load >= queue_load,
        }
        yield next((reason for reason, applies in reasons.items() if applies), None)
