"""The answers in a file of any format."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from labelcert.cli.files.tables import FileRecord, as_text, column_name, read_table, text_lines
from labelcert.cli.formats import argilla, label_studio, potato, sheets
from labelcert.cli.formats.answer import QUESTION, Answer, chosen_question
from labelcert.cli.report import Row
from labelcert.errors import InputError


def read_answers(path: Path, question: str | None, encoding: str) -> list[Answer]:
    if path.suffix.lower() not in (".json", ".jsonl", ".ndjson"):
        table = read_table(path, (*sheets.COLUMNS, column_name(question or QUESTION)), encoding)
        return list(sheets.read(path.name, table.columns, table.records, question))
    records = _json_records(path, encoding)
    tool = next((tool for tool in (label_studio, potato, argilla) if any(map(tool.recognises, records.values()))), None)
    if tool is None:
        flat = [
            FileRecord(where, {column_name(key): as_text(value) for key, value in record.items()})
            for where, record in records.items()
        ]
        columns = list(dict.fromkeys(column for record in flat for column in record.cells))
        return list(sheets.read(path.name, columns, flat, question)) if flat else []
    names: set[str] = set()
    for where, record in records.items():
        with _as_written_by(tool.NAME, where):
            names |= tool.questions(record)
    chosen, answers = chosen_question(names, question), list[Answer]()
    for where, record in records.items():
        with _as_written_by(tool.NAME, where):
            answers += tool.read(record, where, chosen)
    return answers


def _json_records(path: Path, encoding: str) -> dict[str, Row]:
    lines = list(text_lines(path, encoding))
    if path.suffix.lower() == ".json":
        document = _parsed(path, "".join(lines), 1)
        listed = document if isinstance(document, list) else [document]
        records = {f"{path.name}, record {number}": record for number, record in enumerate(listed, start=1)}
    else:
        numbered = ((number, line) for number, line in enumerate(lines, start=1) if line.strip())
        records = {f"{path.name}, line {number}": _parsed(path, line.rstrip(), number) for number, line in numbered}
    for where, record in records.items():
        if not isinstance(record, dict):
            raise InputError(f"{where} is not a JSON object; give the tool's export as it was written")
    return records


def _parsed(path: Path, text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path.name}, line {first_line + error.lineno - 1} is not JSON ({error.msg}); export it again, as .json "
            "for one list or .jsonl for a record a line"
        ) from None


@contextmanager
def _as_written_by(tool: str, where: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{where} is not as {tool} writes it ({type(error).__name__}: {error}); export it again"
        ) from None
