"""The checks on the inputs that need their labels compared."""

import math
from collections import Counter
from dataclasses import replace

from labelcert import checks
from labelcert.contract import Contract
from labelcert.engine.rows import grouped
from labelcert.errors import InputError
from labelcert.outcome import Row
from labelcert.tasks import Task


def resolve(contract: Contract, known: set[tuple[str, str]]) -> Contract:
    """The contract with its task and source filled in, and checked against the known (task, source) pairs.

    A cascade's later sources may be missing, since they label only what the first one leaves.
    """
    if not known:
        return replace(contract, task=contract.task or "default")
    first = contract.source[0] if contract.source else None
    tasks = {task for task, _ in known}
    if contract.task is None:
        tasks = {task for task, source in known if source == first} or tasks
    task = _choose(contract, "task", contract.task, tasks)
    source = _choose(contract, "source", first, {source for other, source in known if other == task})
    return replace(contract, task=task, source=(source, *contract.source[1:]))


def _choose(contract: Contract, key: str, given: str | None, choices: set[str]) -> str:
    if given is None and len(choices) > 1:
        raise InputError(
            f"contract '{contract.id}': {key} is missing, and labelcert_predictions has several; "
            f"give one of {checks.listed(sorted(choices))}"
        )
    if given is not None and given not in choices:
        raise InputError(
            f"contract '{contract.id}': {key} is '{given}', which is not in labelcert_predictions; "
            + checks.nearest(given, choices)
        )
    return given or min(choices)


def check_labels(contract: Contract, task: Task, slices: list[Row], answer_tallies: list[Row]) -> None:
    """Refuse answers that a contract cannot use, before any is frozen."""
    machine = [row for row in slices if row["task"] == contract.task and row["source"] in contract.source]
    people = [row for row in answer_tallies if row["task"] == contract.task]
    if contract.has_scores:
        _check_scores(contract, task, "labelcert_predictions", machine)
        _check_scores(contract, task, "labelcert_human_labels", people)
    else:
        for source, rows in grouped(machine, "source").items():
            _check_shared_vocabulary(task, source, rows, people)
    if contract.is_external:
        _check_inclusion_probabilities(contract, [row for row in people if row["is_blind"]])


def _check_scores(contract: Contract, task: Task, table: str, rows: list[Row]) -> None:
    least, most = contract.score_range or (-1e100, 1e100)
    for row in rows:
        try:
            score = float(task.key(row["label"]) or least)
        except ValueError:
            score = math.nan
        if not least <= score <= most:
            wanted = f"a number from {least:g} to {most:g}" if contract.score_range else "a number"
            setting = "score_range" if contract.score_range else "scoring: rmse"
            raise InputError(
                f"contract '{contract.id}': {table} gives item '{row['example_item']}' the label '{row['label']}', "
                f"which is not {wanted}; correct the label, or change `{setting}`"
            )


def _check_shared_vocabulary(task: Task, source: str, machine: list[Row], people: list[Row]) -> None:
    said = label_counts(task, machine)
    for annotator, rows in [(None, people), *grouped(people, "annotator_id").items()]:
        answered = label_counts(task, rows)
        is_telling = annotator is None or (len(answered) > 1 and answered.total() >= 10 and len(said) <= 20)
        is_declared = said.keys() & task.declared and answered.keys() & task.declared
        if said and answered and is_telling and not is_declared and not said.keys() & answered.keys():
            raise InputError(
                f"labelcert_predictions and labelcert_human_labels share no label on task '{rows[0]['task']}': "
                f"{source} says {checks.listed(sorted(said))}, and {annotator or 'people'} answered "
                f"{checks.listed(sorted(answered))}, as on item '{rows[0]['example_item']}'; "
                "map one vocabulary to the other with `aliases` in labelcert_tasks, or declare its `labels` there"
            )


def label_counts(task: Task, rows: list[Row]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for row in rows:
        if key := task.key(row["label"]):
            counts[key] += row["row_count"]
    return counts


def _check_inclusion_probabilities(contract: Contract, rows: list[Row]) -> None:
    stated = [row for row in rows if row["least_probability"] is not None]
    unstated = [row["item_without_probability"] for row in rows if row["item_without_probability"] is not None]
    if stated and unstated:
        raise InputError(
            f"labelcert_human_labels has no inclusion_probability for item '{min(unstated)}', but has one for others; "
            "give one on every row, or on none"
        )
    ends = {row[end] for row in stated for end in ("least_probability", "greatest_probability")}
    if len(ends) > 1 and contract.kind != "ppi":
        raise InputError(
            f"contract '{contract.id}': inclusion_probability in labelcert_human_labels runs from {min(ends):g} to "
            f"{max(ends):g}, and unequal probabilities serve rates only; remove `sample: external` to draw a sample"
        )
