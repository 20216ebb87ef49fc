"""Predictions, and people's labels for a simulation, under the package's column names."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import tee
from pathlib import Path

from labelcert import checks
from labelcert.cli.files.options import PredictionOptions
from labelcert.cli.files.scores import ScoreRule, score_rule
from labelcert.cli.files.tables import FileRecord, FileTable, as_text, column_name, read_table
from labelcert.engine.periods import check_period
from labelcert.errors import InputError
from labelcert.responses import has_only_responses, read_responses

COLUMNS = ("item_id", "source", "label", "confidence", "model_version", "prompt_version", "task", "period")
DEFAULT_SOURCE = "model"
DEFAULT_CUTOFF = 0.5

_TRIMMED = (*COLUMNS, "annotator_id")
_TOTALS = ("total", "totals", "grand total", "sum")
_MISSING = ("", "na", "n/a", "null", "none", "nan", "#n/a", "\\n")
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d\d", re.IGNORECASE)


def parse_renames(options: PredictionOptions) -> dict[str, str]:
    """`--column label=guess` as {"label": "guess"}."""
    renames, names = {}, (*COLUMNS, "score", "response")
    for option in options.columns:
        name, _, yours = option.partition("=")
        if name not in names or not yours:
            raise InputError(f"--column is '{option}'; give NAME=YOURS, where NAME is one of {checks.listed(names)}")
        renames[name] = column_name(yours)
    if "score" not in renames and (options.cutoff is not None or options.score_labels):
        raise InputError("--cutoff and --score-labels need a score; name its column with --column score=YOURS")
    return renames


def rule_for(rows: Iterable[Mapping[str, str]], options: PredictionOptions) -> ScoreRule:
    return score_rule(rows, options.score_labels, DEFAULT_CUTOFF if options.cutoff is None else options.cutoff)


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
                f"give `labelcert init` or `simulate` your name for it: --column {column}=YOURS"
            )
    return kept


def read_by_item(
    path: Path, encoding: str, renames: Mapping[str, str], required: Sequence[str], words: Collection[str] = ()
) -> FileTable:
    """A file whose rows each have an item_id, with any confidence written as a plain number or one of `words`."""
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
            if "score" in renames:
                cells["score"] = _number(cells["score"].strip(), record.where, table.has_decimal_comma, "score")
            elif "confidence" in cells and cells["confidence"].lower() not in words:
                cells["confidence"] = _number(cells["confidence"], record.where, table.has_decimal_comma, "confidence")
            yield FileRecord(record.where, cells)

    return FileTable(list(names), records())


def read_predictions(
    path: Path,
    encoding: str,
    renames: Mapping[str, str],
    source: str | None = None,
    words: Collection[str] = (),
    rule: ScoreRule | None = None,
) -> FileTable:
    """A `rule` makes the label and the confidence from the score."""
    table = read_by_item(path, encoding, renames, ("item_id", "score") if rule else ("item_id",), words)
    if not rule and has_only_responses(table.columns):
        table = FileTable(list(dict.fromkeys([*table.columns, "label", "confidence"])), _with_labels(table.records))
    elif not rule:
        renamed(path.name, table.columns, {}, ["label"])
    else:
        scored = (FileRecord(row.where, row.cells | rule.cells(row.cells["score"])) for row in table.records)
        table = FileTable(list(dict.fromkeys([*table.columns, "label", "confidence"])), scored)
    if "source" in table.columns:
        return table
    named = {"source": source or DEFAULT_SOURCE}
    return FileTable([*table.columns, "source"], (FileRecord(row.where, row.cells | named) for row in table.records))


def _with_labels(records: Iterator[FileRecord]) -> Iterator[FileRecord]:
    rows, ahead = tee(records)
    for row, (label, confidence) in zip(rows, read_responses(row.cells["response"] for row in ahead), strict=True):
        yield FileRecord(row.where, {"confidence": as_text(confidence)} | row.cells | {"label": label or ""})


def rule_of_file(path: Path, encoding: str, options: PredictionOptions) -> ScoreRule | None:
    if "score" not in (renames := parse_renames(options)):
        return None
    return rule_for((row.cells for row in read_by_item(path, encoding, renames, ["item_id"]).records), options)


def _check_id(cells: Mapping[str, str], where: str) -> None:
    item_id = cells["item_id"]
    if item_id.lower().rstrip(":") in _TOTALS and cells.get("label") == "":
        raise InputError(f"{where} is a total, not an item; remove the row")
    if _ROUNDED.fullmatch(item_id):
        raise InputError(f"{where}: a spreadsheet has rounded the id to '{item_id}'; save the ids again, as text")


def _number(cell: str, where: str, has_decimal_comma: bool, name: str) -> str:
    text = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-").lower()
    if text in _MISSING:
        return ""
    if not has_decimal_comma and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        raise InputError(f"{where}: the comma in the {name} '{cell}' may mark decimals or thousands; use a point")
    try:
        number = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        order = ", or rank the words: --confidence-order low,medium,high" * (name == "confidence")
        raise InputError(f"{where}: the {name} is '{cell}'; give a number such as 0.93, or nothing{order}") from None
    return "" if math.isnan(number) else repr(number)
