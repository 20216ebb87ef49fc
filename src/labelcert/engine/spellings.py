"""Which label each spelling stands for, how tables show it, and whether an answer may give it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from labelcert.engine.settings import Settings
from labelcert.outcome import Row
from labelcert.vocabulary import label_key


def vocabulary_rows(
    settings: Settings, slices: list[Row], answer_tallies: list[Row], accepted_labels: list[Row]
) -> list[Row]:
    """The rows of `labelcert_int_vocabulary`. A label is shown as declared, or as the machine mostly spells it."""
    given = [(row["task"], row["label"]) for row in (*slices, *accepted_labels)]
    given += [(name, label) for name in {task for task, _ in given} for label in _declared(settings, name)]
    accepted = {(task, settings.task(task).key(spelling)) for task, spelling in given}
    uses = {pair: [0, 0] for pair in given}
    for side, rows in enumerate((slices, answer_tallies)):
        for row in rows:
            uses.setdefault((row["task"], row["label"]), [0, 0])[side] -= row["row_count"]
    scored = {contract.task for contract in settings.contracts if contract.has_scores}
    shown: dict[tuple[str, str], str] = {}
    entries = []
    for name, spelling in sorted(uses, key=lambda pair: (uses[pair], pair[1])):
        task = settings.task(name)
        key = task.key(spelling)
        is_score = bool(scored & {name, None}) and _is_number(key or "")
        entries.append(
            {
                "task": name,
                "spelling": spelling,
                "label_key": key,
                "label": key and shown.setdefault((name, key), task.declared.get(key, spelling.strip())),
                "is_accepted": key is None or is_score or (name, key) in accepted,
            }
        )
    return entries


def _declared(settings: Settings, task: str) -> Iterator[str]:
    yield from settings.task(task).declared.values()
    for contract in settings.contracts:
        if contract.task in (None, task):
            yield from contract.labels


def _is_number(key: str) -> bool:
    try:
        float(key)
    except ValueError:
        return False
    return True


@dataclass(frozen=True)
class Vocabulary:
    settings: Settings
    rows: list[Row]

    @cached_property
    def _shown(self) -> dict[tuple[str, str], str]:
        return {(row["task"], row["label_key"]): row["label"] for row in self.rows}

    def key(self, task: str, spelling: str | None) -> str | None:
        return self.settings.task(task).key(spelling)

    def shown(self, task: str, spelling: str) -> str:
        """How tables show a label. The spelling may be one that only a frame still holds."""
        return self._shown.get((task, self.key(task, spelling) or ""), spelling.strip())

    def listed(self, task: str) -> dict[str, str]:
        """The task's `labels`, by key."""
        return {str(label_key(label)): label for label in self.settings.task(task).labels}
