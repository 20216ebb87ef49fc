"""A task's question, labels and aliases, as `labelcert_tasks` declares them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from labelcert import checks
from labelcert.errors import InputError
from labelcert.vocabulary import label_key


@dataclass(frozen=True)
class Task:
    """A task that is not declared has the defaults."""

    question: str | None = None
    labels: Mapping[str, str | None] = field(default_factory=dict)
    """Each label with its description, in the order in which they are declared."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """For the key of each alias, the label that it stands for."""

    def key(self, spelling: str | None) -> str | None:
        """The form in which this task compares a label, or None for an abstention or a skip.

        >>> Task(aliases={"neutral": "Mixed"}).key(" NEUTRAL ")
        'mixed'
        """
        key = label_key(spelling)
        return label_key(self.aliases[key]) if key and key in self.aliases else key

    def without_alias(self, label: str) -> str:
        return self.aliases.get(str(label_key(label)), label)

    @cached_property
    def declared(self) -> dict[str, str]:
        """The spelling of each label that `labels` or an alias names, by key."""
        return {key: label for label in (*self.aliases.values(), *self.labels) if (key := label_key(label))}


def parse_tasks(entries: Any) -> dict[str, Task]:
    """Check `labelcert_tasks` as YAML gives it."""
    example = "{default: {question: 'Is it spam?', labels: [spam, ham]}}"
    if not isinstance(entries, Mapping) or not all(isinstance(entry or {}, Mapping) for entry in entries.values()):
        raise InputError(f"labelcert_tasks must map each task's name to its settings, such as {example}")
    return {
        checks.text(name): _task(entry or {}, f"labelcert_tasks, task '{name}': ") for name, entry in entries.items()
    }


def _task(entry: Mapping[str, Any], where: str) -> Task:
    """An alias renames a declared label too, so that adding it is all that a rename takes."""
    task = Task(**dict(checks.parse(_Entry, entry, where)))
    labels = {label_key(label): (label, meaning) for label, meaning in task.labels.items()}
    renamed = (labels.get(task.key(label), (task.without_alias(label), meaning)) for label, meaning in labels.values())
    task = replace(task, labels=dict(renamed))
    listed = set(map(label_key, task.labels))
    for alias, label in task.aliases.items():
        if label_key(label) in task.aliases:
            raise InputError(f"{where}'{alias}' stands for '{label}', which is an alias too; name the final label")
        if listed and label_key(label) not in listed:
            raise InputError(f"{where}'{alias}' stands for '{label}', which is not in labels; add it there")
    return task


def _labels(value: Any) -> dict[str, str | None]:
    if not isinstance(value, Mapping | list | tuple):
        raise InputError("give a list of labels, or a map from each label to its description")
    described = value.items() if isinstance(value, Mapping) else [(label, None) for label in value]
    labels = {_label(label): checks.text(meaning) if meaning else None for label, meaning in described}
    if len(set(map(label_key, labels))) < len(value):
        raise InputError("give each label once; letter case does not tell labels apart")
    return labels


def _aliases(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise InputError("give a map from each alias to its label, such as {neutral: mixed}")
    pairs = ((str(label_key(_label(alias))), _label(label)) for alias, label in value.items())
    return {alias: label for alias, label in pairs if alias != label_key(label)}


def _label(value: Any) -> str:
    if isinstance(value, bool):
        raise InputError("put quotes around labels such as 'yes', 'no' and 'true', which YAML reads as booleans")
    if value is None or not (label := checks.text(value).strip()):
        raise InputError("give each label a name")
    return label


class _Entry(checks.Checked):
    question: checks.Text | None = None
    labels: Annotated[dict[str, str | None], BeforeValidator(_labels)] = Field(default_factory=dict)
    aliases: Annotated[dict[str, str], BeforeValidator(_aliases)] = Field(default_factory=dict)
