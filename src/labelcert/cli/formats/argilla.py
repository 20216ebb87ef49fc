"""Argilla: records and settings out, records as a list of dicts in, nested or flattened."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from labelcert.cli.files.tables import as_text
from labelcert.cli.formats.answer import INSTRUCTION, QUESTION, SKIP, Answer, described, one_label, plain_names
from labelcert.cli.report import Row
from labelcert.errors import InputError
from labelcert.tasks import Task

if TYPE_CHECKING:
    from labelcert.cli.queue import Item

NAME = "Argilla"

_MAX_TITLE = 500
"""The most characters that the server takes for a question's title or an option's text."""


def write(items: Sequence["Item"], task: Task) -> dict[str, str]:
    names = plain_names(items[0].fields)
    text = {"type": "text", "use_markdown": False}
    options = [{"text": _title(line), "value": label} for label, line in (described(task) | {SKIP: SKIP}).items()]
    choice = {"type": "label_selection", "options": options}
    question = {"name": QUESTION, "title": _title(task.question or QUESTION), "required": True}
    settings = {
        "guidelines": _as_markdown(task.question or INSTRUCTION),
        # One field must be required, and an item's text may be empty.
        "fields": [
            {"name": name, "title": title, "required": name == "item_id", "type": "text", "settings": text}
            for name, title in (names | {"item_id": "item_id"}).items()
        ],
        "questions": [question | {"type": "label_selection", "settings": choice}],
        # Argilla closes a record at this many answers, and has one number for all of them.
        "distribution": {"strategy": "overlap", "min_submitted": max(item.answers_needed for item in items)},
        "allow_extra_metadata": True,
    }
    records = [
        {
            "id": item.item_id,
            "fields": {name: item.fields[own] for name, own in names.items()} | {"item_id": item.item_id},
            "metadata": {"task": item.task},
        }
        for item in items
    ]
    return {"records.json": json.dumps(records, indent=1), "settings.json": json.dumps(settings, indent=1)}


def _title(text: str) -> str:
    return textwrap.shorten(text, _MAX_TITLE)


def _as_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>#|~$&]", r"\\\g<0>", text)


def recognises(record: Row) -> bool:
    return "_server_id" in record or "fields" in record or bool(questions(record))


def questions(record: Row) -> set[str]:
    flattened = {key.removesuffix(".responses") for key in record if key.endswith(".responses")}
    return flattened | set(record.get("responses") or ())


def read(record: Row, where: str, question: str) -> Iterator[Answer]:
    values = record | (record.get("fields") or {}) | (record.get("metadata") or {})
    item_id = as_text(values["item_id"] if values.get("item_id") is not None else record["id"])
    suggested = record.get("suggestions") or [
        key for key in record if key.endswith(".suggestion") and record[key] is not None
    ]
    responses = _nested(record, where, question) if "responses" in record else _flattened(record, question)
    submitted = [response for response in responses if response["status"] == "submitted"]
    if not submitted:
        yield Answer(where, item_id)
    for response in submitted:
        label, person = one_label(response["value"], where), as_text(response["user_id"])
        yield Answer(where, item_id, label, person, as_text(values.get("task")), is_blind=not suggested)


def _flattened(record: Row, question: str) -> list[Row]:
    columns = [record.get(f"{question}.responses{suffix}") or [] for suffix in ("", ".users", ".status")]
    return [dict(zip(("value", "user_id", "status"), row, strict=True)) for row in zip(*columns, strict=True)]


def _nested(record: Row, where: str, question: str) -> list[Row]:
    """This form leaves out each response's status. The only response to a completed record was submitted."""
    everyone = {response["user_id"] for responses in (record["responses"] or {}).values() for response in responses}
    implied = {"status": "submitted"} if record.get("status") == "completed" and len(everyone) == 1 else {}
    responses = [implied | response for response in (record["responses"] or {}).get(question, [])]
    if any("status" not in response for response in responses):
        raise InputError(
            f"{where} does not say which responses are drafts; export with `dataset.records.to_list(flatten=True)`"
        )
    return responses
