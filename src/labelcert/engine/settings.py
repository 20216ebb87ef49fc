"""The project's vars, checked, with every default in one place."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from pydantic import SkipValidation

from labelcert import checks
from labelcert.checks import Checked, Flag, Share, Text, Texts, Whole, share, whole
from labelcert.confidences import Order
from labelcert.contracts import Contract, parse_contract
from labelcert.errors import InputError
from labelcert.stats.frame import MAX_ANSWERS
from labelcert.tasks import Task, parse_tasks

MAX_CONTRACTS = 200
DEFAULT_BUDGET = 400
PREFIX = "labelcert_"

_QUEUE_COLUMNS = ("task", "period", "item_id", "position", "answers_needed", "answered_by")
_MACHINE_COLUMNS = ("label", "confidence", "probability")
_UNDECLARED = Task()


class Settings(Checked):
    """Each field is the var of that name with the prefix `labelcert_`. docs/settings.md explains them."""

    contracts: SkipValidation[tuple[Contract, ...]] = ()
    tasks: SkipValidation[Mapping[str, Any]] = {}  # noqa: RUF012 (pydantic copies a default)
    budget: Whole = whole(DEFAULT_BUDGET, 0, MAX_ANSWERS)
    queue_size: Whole | None = whole(None, 1, MAX_ANSWERS)
    queue_columns: Texts = ()
    seed: Text = "labelcert"
    periods_complete: Flag = False
    closed_before: Text | None = None
    overlap_share: Share = share(0.0, example=0.2, closed=True)
    overlap_answers: Whole = whole(2, 2, 25)
    leave_out_annotators: Texts = ()
    confidence_order: Order = ()

    by_period = ("budget", "seed")

    def task(self, name: str | None) -> Task:
        task: Task = self.tasks.get(str(name), _UNDECLARED)
        return task

    def unknown_tasks(self, present: Collection[str]) -> list[str]:
        """A warning for each declared task that the predictions lack. It may be one that is still to come."""
        return [
            f"labelcert_tasks names the task '{name}', which the predictions lack; {checks.nearest(name, present)}"
            for name in sorted(self.tasks)
            if present and name not in present
        ]

    @property
    def batch_size(self) -> int:
        """How many items the queue holds for a task and period."""
        return self.queue_size or -(-self.budget // 6)

    @property
    def overlap_budget(self) -> int:
        """The part of the budget that is set aside for extra answers to a share of the items."""
        extra = self.overlap_share * (self.overlap_answers - 1)
        return int(self.budget * extra / (1 + extra))


VARS = tuple(PREFIX + name for name in Settings.model_fields)


def parse_settings(variables: Mapping[str, Any]) -> Settings:
    """Check the vars, which have their prefix. Those that name input tables are passed over."""
    values: dict[str, Any] = {name: variables.get(PREFIX + name) for name in Settings.model_fields}
    values |= {"tasks": parse_tasks(values["tasks"] or {}), "contracts": _contracts(values["contracts"] or [])}
    scored = {contract.task for contract in values["contracts"] if contract.scores}
    values["tasks"] = {  # a score need not be one of the listed labels
        name: replace(task, listed=None) if scored & {name, None} else task for name, task in values["tasks"].items()
    }
    settings = checks.parse(Settings, values, PREFIX)
    for column in settings.queue_columns:
        if column.lower() in _MACHINE_COLUMNS:
            raise InputError(
                f"labelcert_queue_columns lists '{column}', which may tell annotators the machine's answer; "
                "remove it, or rename the column if it is the item's own"
            )
        if column.lower() in _QUEUE_COLUMNS:
            raise InputError(f"labelcert_queue_columns lists '{column}', which the queue already has; remove it")
    return settings


def _contracts(entries: Any) -> tuple[Contract, ...]:
    if not isinstance(entries, list | tuple) or not 0 < len(entries) <= MAX_CONTRACTS:
        raise InputError(
            f"labelcert_contracts must list from 1 to {MAX_CONTRACTS} contracts, "
            "such as [{id: accuracy, kind: selective_risk, error: 0.1}]"
        )
    contracts = tuple(map(parse_contract, entries))
    name, count = Counter(contract.id for contract in contracts).most_common(1)[0]
    if count > 1:
        raise InputError(f"contract '{name}' is in labelcert_contracts {count} times; give each its own id")
    return contracts
