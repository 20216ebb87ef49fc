"""`labelcert export`."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from labelcert import checks
from labelcert.cli import queue
from labelcert.cli.choices import read_choices
from labelcert.cli.files.cells import CUT, to_cell
from labelcert.cli.formats import argilla, label_studio, potato, sheets
from labelcert.cli.report import Exit, Report
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError

_SHEETS = {"csv": sheets.write_csv, "xlsx": sheets.write_xlsx}
_TOOLS = {"label-studio": label_studio.write, "argilla": argilla.write, "potato": potato.write}


def export_queue(
    warehouse: Warehouse,
    output: Path,
    form: str | None,
    task: str | None,
    annotator: str | None,
    added_labels: Sequence[str],
    limit: int | None,
    force: bool,
) -> Report:
    form = form or output.suffix.lower().lstrip(".")
    if form not in _SHEETS | _TOOLS:
        raise InputError(f"'{output}' names no format; end it in .xlsx or .csv, or give a folder and --format")
    with warehouse.connected():
        waiting = queue.open_items(warehouse, task, annotator)
        choices = read_choices(warehouse, added_labels, task)
    items = queue.first_rows(waiting, limit or len(waiting))
    if not items:
        text = "The queue is empty, so nothing was written. Run `labelcert status` for the next step."
        return Report(text, {"format": form, "items": 0, "files": []}, Exit.EMPTY_QUEUE)
    offered = {item.task: choices[item.task].offered() for item in items}
    if form in _SHEETS:
        files = _SHEETS[form](output, items, offered, annotator)
        options = ([] if annotator else ["--annotator", "NAME"]) + [f"--add-label={label}" for label in added_labels]
        command = shlex.join(["labelcert", "import", str(output), "--blind", *options])
        step = f"have the label column filled in, then run `{command}`."
    else:
        # By the project's tasks, not this round's, so that one config serves every round.
        if form == "label-studio" and task is None and len(choices) > 1:
            texts = label_studio.write_several(items, offered)
        elif len(tasks := sorted({item.task for item in waiting})) > 1:
            raise InputError(
                f"the queue has the tasks {checks.listed(tasks)}, and {form} asks the same of every item; export each "
                "with --task, or all together as xlsx, csv or label-studio"
            )
        else:
            texts = _TOOLS[form](items, *offered.values())
        files = {output / name: text.encode() for name, text in texts.items()}
        step = f"load them into {form}, with no machine labels, then run `labelcert import` on its export."
    _write(files, force)
    lines = [f"Wrote {queue.counted_items(items)} to {' and '.join(map(str, files))}."]
    if rest := waiting[len(items) :]:
        lines.append(f"--limit left out {queue.counted_items(rest)}. Import these answers before you export the rest.")
    if not items[0].fields:
        lines.append("They show only ids. To show text, set the vars labelcert_items and labelcert_queue_columns.")
    elif blank := {item.item_id: None for item in items if not any(item.fields.values())}:
        lines.append(f"labelcert_items has no text for {checks.listed(blank, most=3)}; check that its ids match.")
    if form == "xlsx" and (cut := {item.item_id: None for item in items if _is_cut(item)}):
        lines.append(
            f"The text of {checks.listed(cut, most=3)} is too long for a cell, and is marked where it was cut. "
            "`labelcert label` and the annotation tools show all of it."
        )
    if shared := sum(item.answers_needed > 1 or bool(item.answered_by) for item in items):
        lines.append(f"{shared:,} of them need different people: export for each person with --annotator NAME.")
    lines += dict.fromkeys(note for name in offered for note in choices[name].notes)
    labels = {name: list(own.labels) for name, own in offered.items()}
    data = {"format": form, "items": len(items), "files": list(map(str, files)), "labels": labels}
    return Report("\n".join([*lines, f"Next: {step}"]), data)


def _is_cut(item: queue.Item) -> bool:
    return any(to_cell(text).endswith(CUT) for text in item.fields.values())


def _write(files: dict[Path, bytes], force: bool) -> None:
    for path in files:
        if path.exists() and not force:
            raise InputError(f"{path} exists, and may hold answers; choose another name, or replace it with --force")
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
