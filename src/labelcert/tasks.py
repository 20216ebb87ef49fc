"""A task's question, labels and aliases, as `labelcert_tasks` declares them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from labelcert import checks
from labelcert.errors import InputError
from labelcert.vocabulary import is_decorated, label_key, plain_key, undecorated

_EMPTY_SET = "[]"
_OTHER_RULES = ""
"""Where a frame's record of the aliases holds the task's other rules. No alias is empty."""


@dataclass(frozen=True)
class Task:
    """A task that is not declared has the defaults."""

    question: str | None = None
    labels: Mapping[str, str | None] = field(default_factory=dict)
    """Each label with its description, in the order in which they are declared."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """For the `plain_key` of each alias, the label that it stands for. Tests' keys digest this."""
    separator: str | None = None
    """What stands between the members, where a label is a set."""
    listed: frozenset[str] | None = None
    """The keys of the only labels, or members of sets, that the machine may give. None allows any."""

    def key(self, spelling: str | None) -> str | None:
        """The form in which this task compares a label, or None for an empty one.

        >>> Task(aliases={"neutral": "Mixed"}).key(" NEUTRAL. "), Task(separator=",").key('["Refund", "bug"]')
        ('mixed', 'bug, refund')
        """
        if not spelling or not spelling.strip():
            return None
        return self._joined(list(self.members(spelling)))

    def machine_key(self, spelling: str | None) -> str | None:
        """The key of a machine label, or None for an abstention."""
        return None if self.is_unlisted(spelling) else self.key(spelling)

    def is_unlisted(self, spelling: str | None) -> bool:
        return self.listed is not None and not self.listed.issuperset(self.members(spelling or ""))

    def hints_of_sets(self, spellings: Iterable[str | None]) -> list[str]:
        """A hint, if some labels are different only because no separator is declared."""
        keys = {key for each in spellings if "," in (each or "") and (key := self.key(each))}
        is_merged = not self.separator and len(set(map(Task(separator=",").key, keys))) < len(keys)
        return ["Some labels differ only in their order. If they are sets, give the task `separator: ','`."] * is_merged

    def members(self, spelling: str) -> dict[str, str]:
        """The spellings of a set's members after aliases, by key and in order. Any other label is its own member."""
        parts = [self._renamed(spelling)]
        if self.separator:
            text = parts[0].strip()
            text = text[1:-1] if text[:1] + text[-1:] in ("[]", "{}") else text
            parts = [self._renamed(undecorated(part)) for part in undecorated(text).split(self.separator)]
        return dict(sorted((key, part) for part in parts if (key := label_key(part))))

    def without_alias(self, label: str) -> str:
        """A label after aliases, and a set with its members in order."""
        return self._joined(list(self.members(label).values())) if label.strip() else label

    def _renamed(self, label: str) -> str:
        label = self.aliases.get(plain_key(label) or "", label)
        return self.aliases.get(label_key(label) or "", label)

    def _joined(self, members: list[str]) -> str:
        return (", " if self.separator == "," else self.separator or "").join(members) or _EMPTY_SET

    def to_record(self) -> str:
        """The rules by which labels are read, for a frame to keep."""
        listed = None if self.listed is None else sorted(self.listed)
        return json.dumps({**self.aliases, _OTHER_RULES: {"separator": self.separator, "listed": listed}})

    @classmethod
    def from_record(cls, record: str | None) -> "Task":
        aliases = json.loads(record or "{}")
        rules = aliases.pop(_OTHER_RULES, {})
        listed = frozenset(rules["listed"]) if rules.get("listed") else None
        return cls(aliases=aliases, separator=rules.get("separator"), listed=listed)

    def for_frame(self, record: str | None) -> "Task":
        """In a frame from before unlisted labels were abstentions, they stay labels."""
        return self if _OTHER_RULES in json.loads(record or "{}") else replace(self, listed=None)

    @cached_property
    def declared(self) -> dict[str, str]:
        """The spelling of each label that `labels` or an alias names, by key."""
        named = map(self.without_alias, (*self.aliases.values(), *self.labels))
        return {key: label for label in named if (key := self.key(label))}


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
    for alias, label in task.aliases.items():
        if plain_key(label) in task.aliases:
            raise InputError(f"{where}'{alias}' stands for '{label}', which is an alias too; name the final label")
    plainest_last = sorted(task.labels, key=lambda label: (task.without_alias(label) == label, not is_decorated(label)))
    spelled = {task.key(label): (task.without_alias(label), task.labels[label]) for label in plainest_last}
    listed = frozenset(key for label in task.labels for key in task.members(label))
    task = replace(task, labels=dict(spelled[task.key(label)] for label in task.labels), listed=listed or None)
    for alias, label in task.aliases.items():
        if task.is_unlisted(label):
            raise InputError(f"{where}'{alias}' stands for '{label}', which is not in labels; add it there")
    return task


def _labels(value: Any) -> dict[str, str | None]:
    if not isinstance(value, Mapping | list | tuple):
        raise InputError("give a list of labels, or a map from each label to its description")
    described = value.items() if isinstance(value, Mapping) else [(label, None) for label in value]
    labels = {_label(label): checks.text(meaning) if meaning else None for label, meaning in described}
    if len(set(map(plain_key, labels))) < len(value):
        raise InputError("give each label once; letter case does not tell labels apart")
    return labels


def _aliases(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise InputError("give a map from each alias to its label, such as {neutral: mixed}")
    pairs = ((str(plain_key(_label(alias))), _label(label)) for alias, label in value.items())
    return {alias: label for alias, label in pairs if alias != plain_key(label)}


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
    separator: checks.Text | None = None
