"""What people are asked of each task, and the labels that they may give."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from labelcert import checks
from labelcert.cli.real_labels import in_alphabetical_order, is_number, item_counts, real_labels
from labelcert.cli.report import Row
from labelcert.cli.rows import grouped
from labelcert.cli.warehouse import Warehouse
from labelcert.contracts import Contract
from labelcert.errors import InputError
from labelcert.tasks import Task
from labelcert.words import counted


@dataclass(frozen=True)
class Choices:
    name: str
    task: Task
    """Its labels are those on offer, in their order."""
    also_accepted: Sequence[str]
    """The other labels that a file may hold."""
    score_range: tuple[float, float] | None
    """Where any number between two ends is accepted too."""
    notes: Sequence[str]
    """For whoever hands the work out. They name no label that could give an item away."""

    def offered(self) -> Task:
        """One label alone would tell the machine's answer."""
        if len(self.task.labels) < 2:
            raise InputError(
                f"task '{self.name}' has fewer than two labels to offer, so people would have no choice; list its "
                "labels in labelcert_tasks, or name others with --add-label"
            )
        return self.task


def read_slices(warehouse: Warehouse) -> list[Row]:
    """The rows of `labelcert_int_slices`, as `item_counts` takes them."""
    run = ("period", "source", "model_version", "prompt_version")
    columns = ", ".join(["task", "label", "row_count", "example_item", "last_item", *run])
    rows = warehouse.select("int_slices", "where task is not null", columns)
    for row in rows:
        row["run"] = tuple(row[column] for column in run)
        row["row_count"] = 1 if row["example_item"] == row["last_item"] else row["row_count"]  # one item, repeated
    return rows


def choices_key(warehouse: Warehouse) -> list[Row]:
    """A few rows that change when the labels behind `read_choices` do."""
    totals = "task, count(*) as slices, sum(fingerprint) as fingerprint"
    machine = warehouse.select("int_slices", "group by task order by task", totals)
    people = warehouse.select(
        "imported_answers", "where label is not null order by task, label", "distinct task, label"
    )
    return machine + people


def read_choices(warehouse: Warehouse, added: Sequence[str], wanted: str | None) -> dict[str, Choices]:
    """Each task's choices. The task that is `wanted` must be among them."""
    warehouse.check_ledgers()
    slices = grouped(read_slices(warehouse), "task")
    imported = grouped(warehouse.select("imported_answers", "order by label", "distinct task, label"), "task")
    names, settings = sorted({*slices, *imported}), warehouse.settings
    if wanted is not None and names and wanted not in names:
        raise InputError(f"the predictions have no task '{wanted}'; {checks.nearest(wanted, names)}")
    choices = {
        name: choices_for(
            name,
            settings.task(name),
            item_counts(slices[name], settings.task(name)),
            [row["label"] for row in imported[name] if row["label"]],
            added,
            allowed_scores(settings.contracts, name),
        )
        for name in names
    }
    return {name: replace(own, notes=[*own.notes, *settings.unknown_tasks(names)]) for name, own in choices.items()}


def allowed_scores(contracts: Iterable[Contract], task: str) -> tuple[float, float] | None:
    """The range that suits every contract on the task's scores. A score outside one would stop the build."""
    ranges = [contract.scores for contract in contracts if contract.scores and contract.task in (None, task)]
    return (max(low for low, _ in ranges), min(high for _, high in ranges)) if ranges else None


def choices_for(
    name: str,
    task: Task,
    machine: Mapping[str, int],
    imported: Sequence[str] = (),
    added: Sequence[str] = (),
    score_range: tuple[float, float] | None = None,
) -> Choices:
    """`machine` has the number of items for each of the machine's labels."""
    real = real_labels(machine)
    if task.labels:
        labels = _distinct(task, [*task.labels, *added])
        unlisted = in_alphabetical_order(_without(task, real, labels))
        notes = [
            f"The machine also gives {checks.listed(unlisted, most=5)} on task '{name}', which people cannot choose. "
            "Add any real label to labelcert_tasks."
        ] * bool(unlisted)
        accepted = imported
    else:
        only_people = _without(task, imported, machine)
        labels = in_alphabetical_order(_distinct(task, [*task.declared.values(), *real, *only_people, *added]))
        withheld = _without(task, machine, labels)
        notes = [
            f"Not offered on task '{name}': {counted(len(withheld), 'rare machine label')}, which could give an item's "
            "answer away. To choose the labels yourself, list them in labelcert_tasks."
        ] * bool(withheld)
        accepted = withheld
        if all(map(is_number, machine)) and any("." in str(task.key(label)) for label in machine):
            score_range = score_range or (-math.inf, math.inf)
    offered = replace(task, labels={label: task.labels.get(label) for label in labels})
    return Choices(name, offered, [*task.aliases, *accepted], score_range, notes)


def _distinct(task: Task, labels: Iterable[str]) -> list[str]:
    """The first spelling of each label."""
    spellings: dict[str, str] = {}
    for label in labels:
        if key := task.key(label):
            spellings.setdefault(key, label.strip())
    return list(spellings.values())


def _without(task: Task, labels: Iterable[str], others: Iterable[str]) -> list[str]:
    keys = set(map(task.key, others))
    return [label for label in labels if task.key(label) not in keys]
