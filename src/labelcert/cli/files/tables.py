"""A table from a CSV, JSON, xlsx or Parquet file as people save them. Every cell is text."""

import csv
import gzip
import json
import re
import unicodedata
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from labelcert import checks
from labelcert.cli.files.cells import from_cell
from labelcert.errors import InputError

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 50
"""The header may come after this many lines of titles."""

_Lines = Iterable[tuple[str, list[str]]]


@dataclass(frozen=True)
class FileRecord:
    where: str
    """The file and its line or row, for messages."""
    cells: dict[str, str]


@dataclass(frozen=True)
class FileTable:
    columns: list[str]
    records: Iterator[FileRecord]
    has_decimal_comma: bool = False


def column_name(heading: str) -> str:
    """`Item ID` and `item-id` are both `item_id`."""
    return re.sub(r"\W+", "_", unicodedata.normalize("NFKC", heading).lower()).strip("_")


def as_text(value: Any) -> str:
    """A cell as the package's SQL reads it, where 1 and 1.0 are both `1`."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def read_table(path: Path, known: Collection[str], encoding: str) -> FileTable:
    """The header is the first line with the most `known` column names. Titles and empty lines are passed over."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".xls", ".ods", ".numbers", ".zip", ".tar"):
        raise InputError(f"{path.name} is a {suffix} file; save the table as .csv, .jsonl, .xlsx or .parquet")
    if suffix in (".parquet", ".xlsx") and _is_gzipped(path):
        raise InputError(f"{path.name} is gzipped, which only CSV and JSON may be; unpack it first")
    if suffix in (".json", ".jsonl", ".ndjson"):
        return _table(path, _json_lines(path, encoding, is_list=suffix == ".json"), known)
    if suffix == ".parquet":
        return _table(path, _parquet_lines(path), known)
    if suffix == ".xlsx":
        return _workbook(path, known)
    csv.field_size_limit(2**31 - 1)
    start = list(islice(text_lines(path, encoding), _HEADER_WITHIN))
    delimiter = max(_DELIMITERS, key=lambda mark: max([_fit(row, known) for row in _split(start, mark)] or [(0, 0)]))
    table = _table(path, _csv_lines(path, encoding, delimiter), known, _split(start, delimiter))
    return FileTable(table.columns, table.records, has_decimal_comma=delimiter == ";")


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def text_lines(path: Path, encoding: str) -> Iterator[str]:
    try:
        with (gzip.open if _is_gzipped(path) else open)(path, "rt", encoding=encoding, newline="") as file:
            yield from file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path.name} is not a whole gzip file ({error}); copy or compress it again") from None
    except UnicodeError:
        raise InputError(
            f"{path.name} is not {encoding.removesuffix('-sig')} text; save it as 'CSV UTF-8', or name its encoding, "
            "such as --encoding cp1252 or --encoding utf-16"
        ) from None
    except LookupError:
        raise InputError(f"--encoding is '{encoding}'; give a name such as cp1252 or utf-16") from None


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))


def _fit(cells: list[str], known: Collection[str]) -> tuple[int, int]:
    """How well a line serves as the header: by the names that it holds, or else by its width."""
    found = len({column_name(cell) for cell in cells if not set(cell) & set(_DELIMITERS)}.intersection(known))
    return found, 0 if found else sum(map(bool, cells))


def _csv_lines(path: Path, encoding: str, delimiter: str) -> _Lines:
    reader = csv.reader(text_lines(path, encoding), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield f"{path.name}, line {line}", cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path.name}, line {line}: a quote is out of place ({error}); double each quote inside a quoted cell"
        ) from None


def _json_lines(path: Path, encoding: str, *, is_list: bool) -> _Lines:
    """The header has every key that any record has, so the file is read twice."""
    keys = list({key: None for _, record in _json_records(path, encoding, is_list) for key in record})
    yield path.name, keys
    for where, record in _json_records(path, encoding, is_list):
        yield where, [_json_cell(record.get(key)) for key in keys]


def _json_records(path: Path, encoding: str, is_list: bool) -> Iterator[tuple[str, dict[str, Any]]]:
    hint = "give one list of objects as .json, or an object a line as .jsonl"
    lines = text_lines(path, encoding)
    for line, text in enumerate(["".join(lines)] if is_list else lines, start=1):
        if not text.strip():
            continue
        try:
            value = json.loads(text.rstrip())
        except json.JSONDecodeError as error:
            raise InputError(f"{path.name}, line {line + error.lineno - 1} is not JSON ({error.msg}); {hint}") from None
        if is_list and not isinstance(value, list):
            raise InputError(f"{path.name} is not a list; {hint}")
        for number, record in enumerate(value if is_list else [value], start=1):
            where = f"{path.name}, record {number}" if is_list else f"{path.name}, line {line}"
            if not isinstance(record, dict):
                raise InputError(f"{where} is not an object; {hint}")
            yield where, record


def _json_cell(value: Any) -> str:
    """pandas writes a missing value as NaN, which differs from itself."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return as_text(value) if value == value else ""


def _parquet_lines(path: Path) -> _Lines:
    import duckdb

    try:
        with duckdb.connect() as connection:
            relation = connection.read_parquet(str(path))
            yield path.name, relation.columns
            cells = [
                rf"regexp_replace(cast(#{number} as varchar), '^-?nan$|\.0+$', '')"
                if kind.id in ("float", "double", "decimal")
                else f"cast(#{number} as varchar)"
                for number, kind in enumerate(relation.types, start=1)
            ]
            cursor = connection.execute(f"select {', '.join(cells)} from read_parquet(?)", [str(path)])
            rows = (row for batch in iter(lambda: cursor.fetchmany(10_000), []) for row in batch)
            for number, row in enumerate(rows, start=1):
                yield f"{path.name}, row {number}", [cell or "" for cell in row]
    except duckdb.Error as error:
        raise InputError(f"{path.name} cannot be read as Parquet ({error}); write the file again") from None


def _workbook(path: Path, known: Collection[str]) -> FileTable:
    """The sheet that has the known columns."""
    import openpyxl

    try:
        sheets = openpyxl.load_workbook(path, data_only=True).worksheets
    except (BadZipFile, KeyError, ValueError):
        raise InputError(f"{path.name} is not an xlsx workbook, or has a password; save it again as .xlsx") from None
    lines = {
        sheet.title: [
            (f"{path.name}, row {number}", [from_cell(as_text(cell)) for cell in row])
            for number, row in enumerate(sheet.values, start=1)
        ]
        for sheet in sheets
    }
    fits = {name: max([_fit(row, known) for _, row in own[:_HEADER_WITHIN]] or [(0, 0)]) for name, own in lines.items()}
    if len(tables := [name for name, (found, _) in fits.items() if found > 1]) > 1:
        raise InputError(f"{path.name} has a table on each of the sheets {checks.listed(tables)}; save each as a file")
    best = lines[max(fits, key=fits.__getitem__)]
    return _table(path, best, known, [row for _, row in best[:_HEADER_WITHIN]])


def _table(path: Path, lines: _Lines, known: Collection[str], start: list[list[str]] | None = None) -> FileTable:
    """`start` holds the lines among which to look for the header, if it need not be the first."""
    titles = max(range(len(start)), key=lambda number: _fit(start[number], known)) if start else 0
    rest = islice(lines, titles, None)
    where, header = next(rest, (path.name, []))
    if not any(header):
        raise InputError(f"{path.name} is empty; give a file with a header and rows")
    columns: list[str] = []
    for number, name in enumerate(map(column_name, header), start=1):
        if name in columns and name in known:
            raise InputError(f"{where}: two columns are named '{name}'; rename or remove one")
        columns.append(name if name and name not in columns else f"column_{number}")
    return FileTable(columns, _records(rest, header, columns))


def _records(lines: _Lines, header: list[str], columns: list[str]) -> Iterator[FileRecord]:
    width = len(columns)
    for where, cells in lines:
        if any(map(str.strip, cells[width:])):
            raise InputError(
                f"{where} has {len(cells)} cells, and the header has {width}; put quotes around a cell that holds the "
                "separator, or name the extra column"
            )
        if cells != header and any(map(str.strip, cells)):
            yield FileRecord(where, dict(zip(columns, cells + [""] * (width - len(cells)), strict=False)))
