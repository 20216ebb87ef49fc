"""`labelcert import`."""

import hashlib
import shlex
from collections.abc import Mapping, Sequence
from operator import itemgetter
from pathlib import Path

from labelcert import checks
from labelcert.cli.answers import ledger
from labelcert.cli.answers.checking import ImportOptions, Known, check_complete, ledger_rows
from labelcert.cli.answers.matching import Ids, Labels
from labelcert.cli.choices import read_choices
from labelcert.cli.formats.answer import Answer
from labelcert.cli.formats.reading import read_answers
from labelcert.cli.report import Report, Row, aligned
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError
from labelcert.words import counted

NEW_FRAME = "give each of the task's contracts a new `frame` value, which reads the answers afresh and costs a look"

_MAX_IMPORTS = 30
_PAIR = "distinct task, item_id"
_SKIPPED = {
    "not answered": "not answered yet",
    "already imported": "already imported",
    "changed": "changed",
    "seen before": "seen before",
}
_WARNINGS = {
    "repaired": "The file's ids differ from the queue's in zeros or letter case, and were matched: {items}.",
    "unasked": "The queue did not ask for {items}. Such answers label their items, and are evidence only if a sample "
    "draws them. To have many old labels count in full, give labelcert_seed a new value, which draws a fresh sample.",
    "changed": "An annotator's first answer stands, so a changed one was not added: {items}.",
    "seen before": "The last build saw an earlier answer by the same annotator that was not blind, so these cannot be: "
    "{items}. If that answer has been corrected or taken back, run `labelcert build`, and import this file again.",
    "frozen": "A build has already frozen another answer by the same annotator, so the new one changes nothing: "
    f"{{items}}. To have it count, remove the first, and {NEW_FRAME}.",
    "was blind": "An earlier import took answers as blind that this file shows not to be: {items}. They count as "
    "blind until that import is taken back.",
}


def origin_of(path: Path) -> str:
    """The file's name and a digest of it, since each round's file may well have the same name."""
    return f"{path.name}#{hashlib.sha256(path.read_bytes()).hexdigest()[:8]}"


def import_file(flags: Mapping[str, str], path: Path, options: ImportOptions, dry_run: bool) -> Report:
    origin = origin_of(path)
    everything = read_answers(path, options.question, options.encoding)
    answers = [answer for answer in everything if answer.label.strip()]
    if not answers:
        raise InputError(f"{path.name} holds no answers; fill in the labels and save it, or export the tool's answers")
    check_complete(answers, options)
    warehouse = Warehouse(flags)
    with warehouse.connected(writes=not dry_run):
        warehouse.hold_lock()
        requested = warehouse.select("ledger_requests", columns=_PAIR)
        rows = ledger_rows(answers, _tasks(warehouse, everything, options, requested), options, origin)
        _check_not_renamed(rows, ledger.find(warehouse, origin=origin), origin)
        plan = ledger.save(warehouse, rows, dry_run)
    plan.skipped["not answered"] = len(everything) - len(answers)
    for answer, row in zip(answers, rows, strict=True):
        if answer.item_id != row["item_id"]:
            plan.warn("repaired", row)
    asked = {(row["task"], row["item_id"]) for row in requested}
    for row in plan.added if asked else ():
        if (row["task"], row["item_id"]) not in asked:
            plan.warn("unasked", row)
    return _report(plan, origin, dry_run)


def _check_not_renamed(rows: list[Row], earlier: list[Row], origin: str) -> None:
    """One person's answers under a second name would count as two people who always agree."""
    keys, answer = set(map(ledger.key, rows)), itemgetter("task", "item_id", "label")
    others = [row for row in earlier if ledger.key(row) not in keys]
    if others and set(map(answer, others)) <= set(map(answer, rows)):
        raise InputError(
            f"this very file was imported as the answers of {others[0]['annotator_id']}. To correct the name, run "
            f"{_undo(origin)} first. If another person did give the same answers, rename their file"
        )


def _undo(origin: str) -> str:
    return f"`labelcert import --undo {shlex.quote(origin)}`"


def _tasks(
    warehouse: Warehouse, answers: Sequence[Answer], options: ImportOptions, requested: list[Row]
) -> dict[str, Known]:
    choices = read_choices(warehouse, options.added_labels, options.task)
    if not choices:
        raise InputError("the last build saw no predictions; load them, and run `labelcert build`")
    given = {answer.item_id for answer in answers}
    # Looking through the predictions is slow, so it is left for the ids that some task has not asked for.
    asked = set.intersection(*(_ids(requested, task) for task in choices))
    unasked = {answer.item_id for answer in answers if answer.label} - asked
    known = requested + warehouse.select_items("stg_predictions", unasked, _PAIR)
    queued = warehouse.select("queue", columns=_PAIR)
    return {
        task: Known(
            Ids(_ids(known, task), () if options.exact_ids else _ids(requested, task), _ids(queued, task), given),
            Labels(choices[task]),
        )
        for task in choices
    }


def _ids(rows: list[Row], task: str) -> set[str]:
    return {row["item_id"] for row in rows if row["task"] == task}


def _report(plan: ledger.Plan, origin: str, dry_run: bool) -> Report:
    not_blind = sum(not row["is_blind"] for row in plan.added)
    skips = sum(row["label"] is None for row in plan.added)
    kinds = f"{len(plan.added) - not_blind:,} blind, {not_blind:,} not blind, {counted(skips, 'skip')} among them"
    lines = [f"{'Would add' if dry_run else 'Added'} {counted(len(plan.added), 'answer')}"]
    lines[0] += f" ({kinds})." if plan.added else "."
    if skipped := [f"{plan.skipped[kind]:,} {words}" for kind, words in _SKIPPED.items() if plan.skipped[kind]]:
        lines.append(f"Left out: {', '.join(skipped)}.")
    if not_blind:
        lines.append("Answers that are not blind are no evidence, so their items stay in the queue for someone else.")
    warnings = [_WARNINGS[kind].format(items=checks.listed(items, most=5)) for kind, items in plan.warnings.items()]
    if plan.contradicted:
        undo = " and ".join(map(_undo, sorted(plan.contradicted)))
        warnings.append(f"To replace a botched import, run {undo}, and import this file again.")
    step = "import it without --dry-run." if dry_run else f"run `labelcert {'build' if plan.added else 'status'}`."
    data = {
        "origin": origin,
        "dry_run": dry_run,
        "added": len(plan.added),
        "not_blind": not_blind,
        "skips": skips,
        "left_out": {kind.replace(" ", "_"): plan.skipped[kind] for kind in _SKIPPED},
        "warnings": warnings,
    }
    return Report("\n".join([*lines, *warnings, f"Next: {step}"]), data)


def undo_import(flags: Mapping[str, str], path: Path, dry_run: bool) -> Report:
    warehouse = Warehouse(flags)
    with warehouse.connected(writes=not dry_run):
        origin = _chosen_origin(path, ledger.imports(warehouse))
        rows = ledger.find(warehouse, origin=origin)
        frozen = ledger.frozen_among(warehouse, rows)
        if not dry_run:
            ledger.remove(warehouse, origin=origin)
    lines = [f"{'Would take' if dry_run else 'Took'} back {counted(len(rows), 'answer')} from {origin}."]
    if frozen:
        lines.append(f"A build has frozen {len(frozen):,} of them, and they still count. To drop them, {NEW_FRAME}.")
    data = {"origin": origin, "dry_run": dry_run, "removed": len(rows), "frozen": len(frozen)}
    return Report("\n".join([*lines, "Next: import the corrected file, then run `labelcert build`."]), data)


def _chosen_origin(path: Path, imports: list[Row]) -> str:
    """The import of this very file. One that only shares its name may be a good one, of an earlier round."""
    for exact in (path.name, origin_of(path) if path.is_file() else None):
        if any(row["origin"] == exact for row in imports):
            return str(exact)
    if not imports:
        raise InputError("nothing has been imported; correct answers in labelcert_human_labels at their source")
    named = [row for row in imports if row["origin"].rpartition("#")[0] == path.name]
    table = [
        [row["origin"], counted(row["answers"], "answer"), f"the last at {row['last_time']} UTC"]
        for row in (named or imports)[-_MAX_IMPORTS:]
    ]
    heading = f"no import holds {path.name} as it is now; give --undo one of these:"
    raise InputError("\n".join([heading, *aligned(table, "  ")]))
