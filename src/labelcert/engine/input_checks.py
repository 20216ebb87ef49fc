"""The checks that need only the inputs' tallies. They run before anything is frozen."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from labelcert import checks
from labelcert.contracts import Contract
from labelcert.engine.grouping import by
from labelcert.engine.problems import problem
from labelcert.engine.records import AnswerTally, Slice
from labelcert.engine.settings import Settings
from labelcert.errors import InputError
from labelcert.tasks import Task

_MAX_SCORE = 1e100
"""Beyond this, the square of a score is no float."""


def check_rows(slices: list[Slice], tallies: list[AnswerTally]) -> None:
    """Refuse rows that lack a key. The tallies' own types do not hold until this has passed."""
    if labels := [each.label for each in slices if each.id_count < each.row_count]:
        raise problem("prediction without id", label=min(labels))
    if items := [each.example_item for each in slices if each.source is None or each.task is None]:
        raise problem("prediction without source", item_id=min(items))
    if labels := [each.label for each in tallies if each.id_count < each.row_count]:
        raise problem("answer without id", label=min(labels))
    for name, found in (
        ("answer without annotator", [each for each in tallies if not each.annotator_id]),
        ("answer without task", [each for each in tallies if each.task is None]),
        ("unclear blindness", [each for each in tallies if each.is_blind is None]),
    ):
        if found:
            raise problem(name, item_id=min(each.example_item for each in found))
    if slices and tallies and {each.task for each in slices}.isdisjoint(each.task for each in tallies):
        first = min(tallies, key=lambda each: (each.task, each.example_item))
        raise problem("other tasks", task=first.task, item_id=first.example_item)


def resolve(contract: Contract, known: set[tuple[str, str]], settings: Settings) -> Contract:
    """The contract with its task and source filled in, and checked against the known (task, source) pairs.

    Later sources may be missing, since they label only what the first one leaves.
    """
    task, sources = contract.task or "default", contract.source
    if known:
        first = sources[0] if sources else None
        tasks = {task for task, _ in known}
        if contract.task is None:
            tasks = {task for task, source in known if source == first} or tasks
        task = _choose(contract, "task", contract.task, tasks)
        source = _choose(contract, "source", first, {source for other, source in known if other == task})
        sources = (source, *sources[1:])
        for rival in filter(None, (each.source for each in contract.compared_with)):
            _choose(contract, "source", rival, {name for other, name in known if other == task})
        for helper in contract.other_sources:
            others = {name for other, name in known if other == task and name not in sources}
            if helper not in others:
                hint = checks.nearest(helper, others) if others else "load its labels, or remove `helpers`"
                raise InputError(
                    f"contract '{contract.id}': helpers names '{helper}', which is no other source of task '{task}' "
                    f"in labelcert_predictions; {hint}"
                )
    return contract.resolved(task, sources, settings.task(task).without_alias)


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


def check_labels(contract: Contract, task: Task, slices: list[Slice], tallies: list[AnswerTally]) -> None:
    """Refuse answers that a contract cannot use."""
    sources = {*contract.source, *(each.source for each in contract.compared_with)}
    machine = [each for each in slices if each.task == contract.task and each.source in sources]
    people = [each for each in tallies if each.task == contract.task]
    if contract.scores:
        _check_scores(contract, contract.scores, task, "labelcert_predictions", machine)
        _check_scores(contract, contract.scores, task, "labelcert_human_labels", people)
    elif contract.compared_with:
        # People are asked only where labellers differ, so they need never give one of them its own labels.
        said = {each.name: list(filter(each.covers, machine)) for each in contract.labellers}
        keys = {name: label_counts(task, own).keys() for name, own in said.items()}
        for name in said:
            alike = [each for other, own in said.items() if keys[other] & keys[name] for each in own]
            _check_shared_vocabulary(task, name, alike, people)
    else:
        for source, own in by(machine, "source").items():
            _check_shared_vocabulary(task, source, own, people)
    if contract.is_external:
        _check_inclusion_probabilities(contract, [each for each in people if each.is_blind])


def _check_scores(
    contract: Contract, ends: tuple[float, float], task: Task, table: str, tallies: Sequence[Slice | AnswerTally]
) -> None:
    least, most = max(ends[0], -_MAX_SCORE), min(ends[1], _MAX_SCORE)
    for each in tallies:
        try:
            score = float(task.key(each.label) or least)
        except ValueError:
            score = math.nan
        if not least <= score <= most:
            has_range = math.isfinite(ends[0])
            raise InputError(
                f"contract '{contract.id}': {table} gives item '{each.example_item}' the label '{each.label}', which "
                f"is not a number{f' from {least:g} to {most:g}' * has_range}; correct the label, or change "
                f"`{'score_range' if has_range else 'scoring: rmse'}`"
            )


def _check_shared_vocabulary(task: Task, source: str, machine: list[Slice], people: list[AnswerTally]) -> None:
    said = label_counts(task, machine)
    for annotator, own in [(None, people), *by(people, "annotator_id").items()]:
        answered = label_counts(task, own)
        is_telling = annotator is None or (len(answered) > 1 and answered.total() >= 10 and len(said) <= 20)
        is_declared = task.separator or (said.keys() & task.declared and answered.keys() & task.declared)
        if said and answered and is_telling and not is_declared and not said.keys() & answered.keys():
            raise InputError(
                f"labelcert_predictions and labelcert_human_labels share no label on task '{own[0].task}': "
                f"{source} says {checks.listed(sorted(said))}, and {annotator or 'people'} answered "
                f"{checks.listed(sorted(answered))}, as on item '{min(each.example_item for each in own)}'; "
                "map one vocabulary to the other with `aliases` in labelcert_tasks, or declare its `labels` there"
            )


def label_counts(task: Task, tallies: Iterable[Slice | AnswerTally]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for each in tallies:
        if key := task.key(each.label):
            counts[key] += each.row_count
    return counts


def _check_inclusion_probabilities(contract: Contract, tallies: list[AnswerTally]) -> None:
    ends = {end for each in tallies for end in (each.least_probability, each.greatest_probability) if end is not None}
    unstated = [each.item_without_probability for each in tallies if each.item_without_probability is not None]
    if ends and unstated:
        raise InputError(
            f"labelcert_human_labels has no inclusion_probability for item '{min(unstated)}', but has one for others; "
            "give one on every row, or on none"
        )
    if len(ends) > 1 and not contract.takes_unequal_probabilities:
        raise InputError(
            f"contract '{contract.id}': inclusion_probability in labelcert_human_labels runs from {min(ends):g} to "
            f"{max(ends):g}, and unequal probabilities serve rates only; remove `sample: external` to draw a sample"
        )
