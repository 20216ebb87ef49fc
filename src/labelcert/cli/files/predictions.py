"""Predictions, and people's labels for a simulation, under the package's column names."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from labelcert import checks
from labelcert.cli.files.tables import FileRecord, FileTable, column_name, read_table
from labelcert.engine.periods import check_period
from labelcert.errors import InputError

COLUMNS = ("item_id", "source", "label", "confidence", "model_version", "prompt_version", "task", "period")
DEFAULT_SOURCE = "model"

_TRIMMED = (*COLUMNS, "annotator_id")
_TOTALS = ("total", "totals", "grand total", "sum")
_MISSING = ("", "na", "n/a", "null", "none", "nan", "#n/a", "\\n")
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d\d", re.IGNORECASE)


def parse_renames(options: Sequence[str]) -> dict[str, str]:
    """`--column label=guess` as {"label": "guess"}."""
    renames = {}
    for option in options:
        name, _, yours = option.partition("=")
        if name not in COLUMNS or not yours:
            raise InputError(f"--column is '{option}'; give NAME=YOURS, where NAME is one of {checks.listed(COLUMNS)}")
        renames[name] = column_name(yours)
    return renames


def renamed(name: str, columns: Sequence[str], renames: Mapping[str, str], required: Sequence[str]) -> dict[str, str]:
    """Each column's new name, with its old one. `id` serves as a missing item_id."""
    if "id" in columns and "item_id" not in columns:
        renames = {"item_id": "id", **renames}
    for yours in renames.values():
        if yours not in columns:
            raise InputError(f"{name} has no column '{yours}'; {checks.nearest(yours, columns)}")
    kept = {column: column for column in columns if column not in renames.values()} | dict(renames)
    for column in required:
        if column not in kept:
            raise InputError(
                f"{name} has no column '{column}' (it has {checks.listed(columns, most=30)}); rename one, or "
                f"give `labelcert init` your name for it: --column {column}=YOURS"
            )
    return kept


def read_by_item(path: Path, encoding: str, renames: Mapping[str, str], required: Sequence[str]) -> FileTable:
    """A file whose rows each have an item_id, with any confidence written as a plain number."""
    table = read_table(path, {*_TRIMMED, "id", *renames.values()}, encoding)
    names = renamed(path.name, table.columns, renames, required)
    trimmed = [name for name in names if name in _TRIMMED]
    filled = [name for name in ("item_id", "source", "task", "period") if name in names]

    def records() -> Iterator[FileRecord]:
        periods = set[str]()
        for record in table.records:
            cells = {name: record.cells[old] for name, old in names.items()}
            cells.update({name: cells[name].strip() for name in trimmed})
            for name in filled:
                if not cells[name]:
                    raise InputError(f"{record.where} has no {name}; fill it in, or remove the row")
            _check_id(cells, record.where)
            if "period" in cells and cells["period"] not in periods:
                check_period(cells["period"], record.where)
                periods.add(cells["period"])
            if "confidence" in cells:
                cells["confidence"] = _number(cells["confidence"], record.where, table.has_decimal_comma)
            yield FileRecord(record.where, cells)

    return FileTable(list(names), records())


def read_predictions(path: Path, encoding: str, renames: Mapping[str, str], source: str | None = None) -> FileTable:
    table = read_by_item(path, encoding, renames, ("item_id", "label"))
    if "source" in table.columns:
        return table
    named = {"source": source or DEFAULT_SOURCE}
    return FileTable([*table.columns, "source"], (FileRecord(row.where, row.cells | named) for row in table.records))


def _check_id(cells: Mapping[str, str], where: str) -> None:
    item_id = cells["item_id"]
    if item_id.lower().rstrip(":") in _TOTALS and cells.get("label") == "":
        raise InputError(f"{where} is a total, not an item; remove the row")
    if _ROUNDED.fullmatch(item_id):
        raise InputError(f"{where}: a spreadsheet has rounded the id to '{item_id}'; save the ids again, as text")


def _number(cell: str, where: str, has_decimal_comma: bool) -> str:
    text = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-").lower()
    if text in _MISSING:
        return ""
    if not has_decimal_comma and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        raise InputError(f"{where}: the comma in the confidence '{cell}' may mark decimals or thousands; use a point")
    try:
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        raise InputError(f"{where}: the confidence is '{cell}'; give a number such as 0.93, or nothing") from None
    return "" if math.isnan(number) else repr(number)
