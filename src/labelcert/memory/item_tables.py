"""The result tables with a row for each item or answer. Each function is the twin of the SQL model of its name."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import Any

import numpy as np

from labelcert.contracts.labeller import Labeller
from labelcert.contracts.outcome import Row
from labelcert.engine.decisions import Rule
from labelcert.engine.grouping import by
from labelcert.engine.keys import random_number
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.rules import Rules
from labelcert.memory.build import Build
from labelcert.memory.columns import with_none
from labelcert.memory.frame_items import FrameItems, is_kept
from labelcert.memory.freezing import items_table, rows_for
from labelcert.memory.inputs import Answer
from labelcert.memory.predictions import NO_ITEM, MachineLabels
from labelcert.memory.values import as_text
from labelcert.stats.frame import NOT_ANSWERED, no_rows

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
        for place in {(str(row["task"]), str(row["period"])) for row in rows}:
            is_own = rows_for(items, build.tables.predictions, *place)
            shown = {ids[at]: [column[at] for column in columns] for at in listed if is_own[at]}
            for row in rows:
                if (row["task"], row["period"]) == place:
                    row.update(zip(names, shown.get(row["item_id"], ()), strict=False))
    return rows


def labels(build: Build) -> Iterator[Block]:
    rules = by(build.decisions.rules, "contract_id", "period", "decision")
    shown = {(each.task, each.label_key): each.label for each in build.spellings.values()}
    people = {
        panel: {each.item_id: shown.get((each.task, each.label_key)) for each in own}
        for panel, own in by(build.human_labels, "task", "reading", "annotators_per_item").items()
    }
    planned = (
        test for test in build.tests if test.contract.keeps_labels and test.tier == 1 and test.purpose != "window"
    )
    for (contract_id, period), tests in by(planned, "contract.id", "period").items():
        certified, test = rules[contract_id, period, "machine"], tests[0]
        provisional = by(rules[contract_id, period, "provisional"], "model_version", "prompt_version")
        answered = people.get((test.task, test.reading, test.contract.annotators_per_item), {})
        for block in (*_inside(build, certified, provisional), *_outside(build, tests, certified, provisional)):
            ids = build.tables.predictions.ids.texts[block["item"]].tolist()
            human = np.array(list(map(answered.get, ids)), dtype=object)
            is_human, machine = human.astype(bool), block["machine_label"]
            yield {
                "item_id": ids,
                "contract_id": contract_id,
                "task": test.task,
                "period": period,
                "label": np.where(is_human | (block["decision"] != "machine"), human, machine).tolist(),
                "decision": np.where(is_human, "human", block["decision"]).tolist(),
                "machine_label": machine.tolist(),
                "confidence": with_none(block["confidence"]),
                "source": block["source"].tolist(),
            }


def _routed(own: MachineLabels, rules: list[Rule], source: str | None) -> Block:
    """`rules` may be certified or provisional."""
    shown, decision = {rule.spelling: rule.label for rule in rules}, np.full(len(own.item), "review", dtype=object)
    for kept_as in ("provisional", "machine"):
        thresholds: Rules = {
            str(rule.spelling): -inf if rule.keeps_all else rule.threshold for rule in rules if rule.decision == kept_as
        }
        decision[is_kept(own, thresholds)] = kept_as
    return {
        "item": own.item,
        "decision": decision,
        "machine_label": own.label.map(lambda spelling: shown.get(spelling, spelling.strip() or None)).array(),
        "confidence": own.confidence.copy(),
        "source": np.full(len(own.item), source, dtype=object),
    }


def routed_part(items: FrameItems, certified: list[Rule], provisional: Sequence[Rule] = ()) -> Block:
    """The decision on each item of a part, before people's labels take the place of any."""
    first = certified[0]
    block = _routed(items.labels, [*provisional, *certified], first.source)
    threshold = max((rule.threshold for rule in certified if rule.threshold is not None), default=None)
    is_held_back = items.is_held_back(threshold, first.sampled_below, first.tie_pieces)
    block["decision"][(items.earlier_answers != NOT_ANSWERED) | is_held_back] = "review"
    return block


def _inside(build: Build, certified: list[Rule], provisional: Mapping[Any, list[Rule]]) -> list[Block]:
    """The items of the first tier's parts. One that a later tier keeps takes that tier's label."""
    found: list[Block] = []
    for (tier, frame_id), own in sorted(by(certified, "tier", "frame_id").items()):
        items = build.ledgers.frame_items[frame_id]
        block = routed_part(items, own, provisional[own[0].model_version, own[0].prompt_version])
        if tier == 1:
            found.append(block)
            continue
        kept = block["decision"] == "machine"
        rows = np.searchsorted(found[0]["item"], block["item"][kept])
        for name in ("decision", "machine_label", "confidence", "source"):
            found[0][name][rows] = block[name][kept]
    return found


def _outside(
    build: Build, tests: list[PlannedTest], certified: list[Rule], provisional: Mapping[Any, list[Rule]]
) -> Iterator[Block]:
    """The items of the tests' period that no certificate covers, each under its first version."""
    late = [test for test in tests if test.items_outside or test.purpose == "standing"]
    versions = {
        origin[3:]: part
        for origin, part in (sorted(build.tables.predictions.parts.items()) if late else ())
        for test in late
        if origin[:3] == (test.task, test.period, test.source)
        and Labeller(test.source, test.model_version, test.prompt_version).covers(origin)
    }
    if not versions:
        return
    covered = [
        build.ledgers.frame_items[part].labels.item for part in {r.frame_id or 0 for r in certified if r.tier == 1}
    ]
    live = MachineLabels.joined(list(versions.values()))
    version = np.repeat(np.arange(len(versions)), [len(part.item) for part in versions.values()])
    version = version[np.argsort(np.concatenate([part.item for part in versions.values()]), kind="stable")]
    spelling = np.argsort(np.argsort(live.label.values))[live.label.codes]
    rows = np.lexsort((spelling, live.item))
    rows = rows[~np.isin(live.item[rows], np.concatenate([no_rows(), *covered]))]
    live, spelling, version = live.take(rows), spelling[rows], version[rows]
    first = np.flatnonzero(np.diff(live.item, prepend=NO_ITEM))
    once = MachineLabels(live.item[first], live.label.take(first), np.fmin.reduceat(live.confidence, first))
    least = np.minimum.reduceat(version, first)
    differs = (np.maximum.reduceat(spelling, first) != spelling[first]) | (np.maximum.reduceat(version, first) != least)
    for number, name in enumerate(versions):
        block = _routed(once.take(least == number), provisional[name], late[0].source)
        block["decision"][differs[least == number]] = "review"
        yield block


def escalations(build: Build) -> Iterator[Block]:
    predictions, thresholds = build.tables.predictions, by(build.ledgers.tiers, "test_key")
    frozen = {(frame.parent_key, frame.source) for frame in build.ledgers.frames}
    closed = by((rule for rule in build.decisions.rules if rule.next_source), "contract_id", "test_key")
    for rule, *_ in closed.values():
        items = build.ledgers.frame_items[rule.frame_id or 0].left_over(thresholds[rule.test_key], predictions.ids)
        is_labelled = np.full(len(items), (rule.test_key, rule.next_source) in frozen)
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
    served, contracts = by((part for test in tests for part in test.parts), "frame_id"), [t.contract for t in tests]
    is_holding, is_external = any(t.is_holding_answers for t in tests), all(c.is_external for c in contracts)
    wanted = max(
        (inf if c.is_external and c.reads_single_answers else c.annotators_per_item for c in contracts), default=0
    )
    loads_before: dict[str, int] = {}
    for frame_id, item_id in build.frames_holding({each.item_id for each in answers}):
        for part in served[frame_id]:
            loads_before[item_id] = max(part.loads_before, loads_before.get(item_id, 0))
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
