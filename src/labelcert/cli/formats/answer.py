"""An answer as a file gives it, and what the formats share."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from labelcert import checks
from labelcert.cli.files.tables import as_text
from labelcert.errors import InputError
from labelcert.tasks import Task

SKIP = "(skip)"
"""The choice for an item that cannot be answered."""

QUESTION = "label"
INSTRUCTION = "Choose the label that fits the item."


@dataclass(frozen=True)
class Answer:
    """Empty text is what the file does not say. An empty label is a row that nobody has answered yet."""

    where: str
    item_id: str
    label: str = ""
    annotator_id: str = ""
    task: str = ""
    labeled_at: str = ""
    is_blind: bool | None = None


def question_of(name: str, task: Task) -> str:
    """What people are asked. Without a declared question, the task's name must tell it from the others."""
    return task.question or (INSTRUCTION if name == "default" else f"Choose the label for “{name}”.")


def described(task: Task) -> dict[str, str]:
    """Each label, with its name and any description as one line."""
    return {label: f"{label}: {meaning}" if meaning else label for label, meaning in task.labels.items()}


def chosen_question(names: Collection[str], given: str | None) -> str:
    """The question that holds the answers, among those that the file has."""
    if given is None and len(names) < 2:
        return next(iter(names), QUESTION)
    if given is None or (names and given not in names):
        raise InputError(f"the file answers {checks.listed(sorted(names))}; name the one to import with --question")
    return given


def one_label(value: Any, where: str) -> str:
    values: Sequence[Any] = value if isinstance(value, list) else [value]
    if len(values) > 1 or any(isinstance(choice, list | dict) for choice in values):
        raise InputError(
            f"{where} has the answer {value!r}; labelcert takes one label an item, so correct it in the tool"
        )
    return as_text(values[0]) if values else ""


def plain_names(fields: dict[str, str]) -> dict[str, str]:
    """Each field under a name that every tool's config accepts, with its own."""
    return {
        name if name.isascii() and name[0].isalpha() else f"field_{number}": name
        for number, name in enumerate(fields, start=1)
    }
