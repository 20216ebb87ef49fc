"""Potato: items and a config out, its JSON Lines export in."""

import html
import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import yaml

from labelcert.cli.files.tables import as_text
from labelcert.cli.formats.answer import INSTRUCTION, QUESTION, SKIP, Answer, described, one_label
from labelcert.cli.report import Row
from labelcert.errors import InputError
from labelcert.tasks import Task

if TYPE_CHECKING:
    from labelcert.cli.queue import Item

NAME = "Potato"

_JOINER = "\N{WORD JOINER}"
"""Potato renders questions and labels as Jinja. This unseen character after a brace keeps them text."""


def write(items: Sequence["Item"], task: Task) -> dict[str, str]:
    lines = described(task) | {SKIP: SKIP}
    offered = [{"name": _not_jinja(label), "displayed_label": _not_jinja(line)} for label, line in lines.items()]
    question = _not_jinja(task.question or INSTRUCTION)
    scheme = {"annotation_type": "radio", "name": QUESTION, "description": question, "labels": offered}
    config = {
        "annotation_task_name": "labelcert",
        "task_dir": ".",
        "output_annotation_dir": "annotations",
        "data_files": ["items.jsonl"],
        "item_properties": {"id_key": "id", "text_key": "text"},
        "annotation_schemes": [scheme],
    }
    records = [json.dumps({"id": item.item_id, "text": _shown(item)}) + "\n" for item in items]
    return {"items.jsonl": "".join(records), "config.yaml": yaml.safe_dump(config, sort_keys=False)}


def _not_jinja(text: str) -> str:
    return text.replace("{", "{" + _JOINER)


def _shown(item: "Item") -> str:
    """Potato shows an item's text as HTML."""
    fields = item.fields or {"item_id": item.item_id}
    return "<br>".join(f"<b>{html.escape(name)}</b>: {html.escape(text, quote=False)}" for name, text in fields.items())


def recognises(record: Row) -> bool:
    return "instance_id" in record and "labels" in record


def questions(record: Row) -> set[str]:
    return set(record["labels"])


def read(record: Row, where: str, question: str) -> Iterator[Answer]:
    if (record.get("annotator_origin") or {}).get("kind", "human") != "human":
        raise InputError(f"{where} is by '{record['user_id']}', which is a machine; remove its lines from the file")
    chosen = record["labels"].get(question) or {}
    request = record.get("engine_request") or {}
    visibility = (request.get(question) or request).get("visibility")
    yield Answer(
        where,
        item_id=as_text(record["instance_id"]),
        label=one_label([value for name, value in chosen.items() if name != "free_response"], where).replace(
            _JOINER, ""
        ),
        annotator_id=as_text(record.get("user_id")),
        is_blind=visibility == "blind" if visibility else None,
    )
