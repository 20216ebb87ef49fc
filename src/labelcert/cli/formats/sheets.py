"""The queue as a spreadsheet, and the answers from any flat table."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labelcert import checks
from labelcert.cli.files.cells import to_cell
from labelcert.cli.files.tables import FileRecord, column_name
from labelcert.cli.formats.answer import INSTRUCTION, QUESTION, SKIP, Answer, described, question_of
from labelcert.errors import InputError
from labelcert.tasks import Task

if TYPE_CHECKING:
    from labelcert.cli.queue import Item

COLUMNS = ("item_id", "annotator_id", "is_blind", "task", "labeled_at")
_FOR_READERS = ("position", "task_question", "answered_by", "allowed_labels")
OWN_COLUMNS = (*COLUMNS, QUESTION, *_FOR_READERS, "annotator", "annotation_id", "lead_time")
MACHINE_COLUMN = re.compile(
    r"confidence|pred|predicted|prediction|suggestion"
    r"|(machine|model|llm|gpt|ai|pred|predicted|suggested)_(label|answer|class|prediction|confidence)"
)

_FORMULA = r"(?=\s*[=+\-@])"
_BLINDNESS = dict.fromkeys(("true", "t", "yes", "y", "1"), True) | dict.fromkeys(("false", "f", "no", "n", "0"), False)
_MAX_LISTED = 30


def _rows(items: Sequence["Item"], tasks: Mapping[str, Task], annotator: str | None) -> list[dict[str, str]]:
    is_shared, is_asked = any(item.answered_by for item in items), any(task.question for task in tasks.values())
    questions = {name: question_of(name, task) for name, task in tasks.items()}
    return [
        {"position": str(position), "task": item.task, "item_id": item.item_id}
        | item.fields
        | ({"task_question": questions[item.task]} if is_asked or len(tasks) > 1 else {})
        | {QUESTION: "", "annotator_id": annotator or ""}
        | ({"answered_by": ", ".join(item.answered_by)} if is_shared else {})
        for position, item in enumerate(items, start=1)
    ]


def _guide(tasks: Mapping[str, Task]) -> list[str]:
    """Lines that give each task's question and labels."""
    return [
        line
        for name, task in tasks.items()
        for line in (f"Task {name}: {task.question or INSTRUCTION}", *described(task).values(), SKIP, "")
    ]


def write_csv(
    path: Path, items: Sequence["Item"], tasks: Mapping[str, Task], annotator: str | None
) -> dict[Path, bytes]:
    """Labels that are too many to list on every row go into a second file."""
    rows, guide = _rows(items, tasks, annotator), {}
    if max(len(task.labels) for task in tasks.values()) <= _MAX_LISTED:
        listed = {name: " | ".join([*described(task).values(), SKIP]) for name, task in tasks.items()}
        rows = [row | {"allowed_labels": listed[row["task"]]} for row in rows]
    else:
        guide = {path.with_suffix(".labels.txt"): "\n".join(_guide(tasks)).encode()}
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([rows[0], *(map(_not_a_formula, row.values()) for row in rows)])
    return {path: text.getvalue().encode("utf-8-sig")} | guide  # Excel reads UTF-8 only after a byte-order mark


def _not_a_formula(cell: str) -> str:
    return re.sub(f"^{_FORMULA}", "'", cell)


def _unguarded(cell: str) -> str:
    return re.sub(f"^'{_FORMULA}", "", cell.strip()).strip()


def write_xlsx(
    path: Path, items: Sequence["Item"], tasks: Mapping[str, Task], annotator: str | None
) -> dict[Path, bytes]:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book, rows = Workbook(), _rows(items, tasks, annotator)
    sheet, lists = book.worksheets[0], book.create_sheet("labels")
    sheet.title, sheet.freeze_panes, lists.sheet_state = "queue", "A2", "hidden"
    drop_downs = {}
    for number, (name, task) in enumerate(tasks.items(), start=1):
        for line, label in enumerate([*task.labels, SKIP], start=1):
            _put_text(lists.cell(line, number), label)
        letter = get_column_letter(number)
        drop_downs[name] = DataValidation(
            "list", f"labels!${letter}$1:${letter}${len(task.labels) + 1}", showErrorMessage=True, allow_blank=True,
            error=f"Choose a label from the list, or {SKIP}.",
        )  # fmt: skip
        sheet.add_data_validation(drop_downs[name])
    starts = _item_starts(items)
    wrapped, to_fill = Alignment(wrap_text=True, vertical="top"), PatternFill("solid", fgColor="FFF6D5")
    for number, name in enumerate(rows[0], start=1):
        _put_text(sheet.cell(1, number), name).font = Font(bold=True)
        longest = max(len(row[name]) for row in rows)
        width = 22 if name == QUESTION else min(80, max(longest, len(name)) + 3)
        sheet.column_dimensions[get_column_letter(number)].width = width
        for line, row in enumerate(rows, start=2):
            cell = _put_text(sheet.cell(line, number), row[name])
            cell.alignment = wrapped
            if len(starts) < len(rows) and line - 2 in starts:
                cell.border = Border(top=Side("medium"))
            if name == QUESTION:
                cell.fill = to_fill
                drop_downs[row["task"]].add(cell)
    if any(any(task.labels.values()) for task in tasks.values()):
        guide = book.create_sheet("what the labels mean")
        guide.column_dimensions["A"].width = 120
        for line, text in enumerate(_guide(tasks), start=1):
            _put_text(guide.cell(line, 1), text).alignment = wrapped
    content = io.BytesIO()
    book.save(content)
    return {path: content.getvalue()}


def _item_starts(items: Sequence["Item"]) -> set[int]:
    """The places at which another item begins."""
    return {at for at, item in enumerate(items) if not at or item.item_id != items[at - 1].item_id}


def _put_text(cell: Any, text: str) -> Any:
    cell.number_format = "@"
    if text:
        cell.value = to_cell(text)
        cell.data_type = "s"
    return cell


def read(name: str, columns: Sequence[str], records: Iterable[FileRecord], question: str | None) -> Iterator[Answer]:
    """Label Studio's CSV and JSON-MIN exports are flat tables too, with names of their own for who and when.

    An answer that its editor did not time was not given there, and may be a prediction made into an annotation.
    """
    label = column_name(question or QUESTION)
    for column, hint in (("item_id", "keep the header that `export` wrote"), (label, "name yours with --question")):
        if column not in columns:
            raise InputError(f"{name} has no column '{column}' (it has {checks.listed(columns, most=30)}); {hint}")
    # Where the answers are in another column, `label` is as in the predictions.
    machine = [
        column for column in columns if column != label and (column == QUESTION or MACHINE_COLUMN.fullmatch(column))
    ]
    is_label_studio = "annotation_id" in columns
    for record in records:
        cells = {column: _unguarded(cell) for column, cell in record.cells.items()}
        blindness = cells.get("is_blind", "").lower()
        if blindness and blindness not in _BLINDNESS:
            raise InputError(f"{record.where}: is_blind is '{blindness}'; give true or false")
        in_sight = next((column for column in machine if cells.get(column)), None)
        if in_sight and cells.get(label) and not blindness:
            raise InputError(
                f"{record.where} has the column '{in_sight}', which looks like the machine's output; say in a column "
                "is_blind, with true or false, whether each answer was given without seeing it"
            )
        yield Answer(
            record.where,
            item_id=cells.get("item_id", ""),
            label=cells.get(label, ""),
            annotator_id=cells.get("annotator_id") or cells.get("annotator", ""),
            task=cells.get("task", ""),
            labeled_at=cells.get("created_at" if is_label_studio else "labeled_at", ""),
            is_blind=False if is_label_studio and cells.get("lead_time") == "" else _BLINDNESS.get(blindness),
        )
