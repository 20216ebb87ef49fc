"""Label Studio: tasks and a labelling config out, its JSON export in."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from labelcert.cli.files.tables import as_text
from labelcert.cli.formats.answer import QUESTION, SKIP, Answer, described, one_label, plain_names, question_of
from labelcert.cli.report import Row
from labelcert.errors import InputError
from labelcert.tasks import Task

if TYPE_CHECKING:
    from labelcert.cli.queue import Item

NAME = "Label Studio"

_VALUES = ("choices", "rating", "number")


def write(items: Sequence["Item"], task: Task) -> dict[str, str]:
    question = task.question and _without_variables(task.question)
    return _files(items, _view(items, question, _options(task)), {items[0].task: {}})


def write_several(items: Sequence["Item"], tasks: Mapping[str, Task]) -> dict[str, str]:
    """One project for all the tasks. Each of its records brings its own question and choices."""
    asked = {
        name: {"task_question": _without_variables(question_of(name, task)), "allowed_labels": _options(task)}
        for name, task in tasks.items()
    }
    return _files(items, _view(items, "$task_question", "$allowed_labels"), asked)


def _options(task: Task) -> list[dict[str, str]]:
    """People see the value. Results hold the alias, which is taken as it is."""
    values = {label: _without_variables(line) for label, line in described(task).items()}
    return [{"value": value} | ({"alias": label} if value != label else {}) for label, value in values.items()]


def _view(items: Sequence["Item"], question: str | None, options: list[dict[str, str]] | str) -> ElementTree.Element:
    """`options` lists the choices, or is the variable that holds them."""
    shown = plain_names(items[0].fields) or {"item_id": "item_id"}
    view = ElementTree.Element("View")
    for name, title in shown.items():
        ElementTree.SubElement(view, "Header", value=title, size="5")
        ElementTree.SubElement(view, "Text", name=name, value=f"${name}")
    if question:
        ElementTree.SubElement(view, "Header", value=question, size="4")
    choices = ElementTree.SubElement(view, "Choices", name=QUESTION, toName=next(iter(shown)), required="true")
    choices.set("choice", "single-radio")
    if isinstance(options, str):
        choices.set("value", options)
    else:
        choices.extend([ElementTree.Element("Choice", option) for option in options])
    ElementTree.indent(view)
    return view


def _files(items: Sequence["Item"], view: ElementTree.Element, of_task: Mapping[str, Row]) -> dict[str, str]:
    names = plain_names(items[0].fields)
    records = [
        {"item_id": item.item_id, "task": item.task}
        | {name: item.fields[own] for name, own in names.items()}
        | of_task[item.task]
        for item in items
    ]
    return {
        "tasks.json": json.dumps([{"data": record} for record in records], indent=1, ensure_ascii=False),
        "config.xml": ElementTree.tostring(view, encoding="unicode") + "\n",
    }


def _without_variables(text: str) -> str:
    """In a value, `$name` is a variable."""
    return text.replace("$", "\N{FULLWIDTH DOLLAR SIGN}")


def recognises(record: Row) -> bool:
    return isinstance(record.get("data"), dict)


def questions(task: Row) -> set[str]:
    results = (result for annotation in task.get("annotations", []) for result in annotation.get("result") or [])
    return {result["from_name"] for result in results if result.get("value", {}).keys() & set(_VALUES)}


def read(task: Row, where: str, question: str) -> Iterator[Answer]:
    if "item_id" not in task["data"]:
        raise InputError(f"{where} has no data.item_id; make the tasks with `labelcert export --format label-studio`")
    item_id, task_name = as_text(task["data"]["item_id"]), as_text(task["data"].get("task"))
    if not task.get("annotations"):
        yield Answer(where, item_id)
    for annotation in task.get("annotations", []):
        results = annotation.get("result") or []
        values = [result["value"] for result in results if result.get("from_name") == question]
        given = [value[kind] for value in values for kind in _VALUES if kind in value]
        is_skip = annotation.get("was_cancelled") or not results
        person = annotation.get("completed_by")
        yield Answer(
            where,
            item_id,
            label=SKIP if is_skip else one_label(given[0] if len(given) == 1 else given, where),
            # The id, in either form of export, so that one person never becomes two.
            annotator_id=as_text(person.get("id", person.get("email")) if isinstance(person, dict) else person),
            task=task_name,
            labeled_at=as_text(annotation.get("created_at")),
            is_blind=_is_blind(task, annotation),
        )


def _is_blind(task: Row, annotation: Row) -> bool | None:
    signs = (
        task.get("predictions"),
        task.get("total_predictions"),
        any(map(_shows_prediction, task["annotations"])),
        annotation.get("parent_annotation") is not None,
        annotation.get("last_action") == "propagated_annotation",
    )
    return False if any(signs) else True if "predictions" in task else None


def _shows_prediction(annotation: Row) -> bool:
    """Whether its task may have had a prediction. Deleting one empties `parent_prediction` too."""
    results = annotation.get("result") or []
    signs = (
        annotation.get("prediction"),
        annotation.get("parent_prediction") is not None,
        annotation.get("last_action") == "prediction",
        any(result.get("origin") in ("prediction", "prediction-changed") for result in results),
        # The editor times every answer. In the open-source edition, nothing else marks a converted prediction.
        results and annotation.get("lead_time", 0) is None,
    )
    return any(signs)
