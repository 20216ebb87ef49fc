"""The project's vars, checked, with every default in one place."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from labelcert import checks
from labelcert.contract import MAX_ANSWERS, Contract, parse_contract
from labelcert.errors import InputError
from labelcert.tasks import Task, parse_tasks

MAX_CONTRACTS = 200

_QUEUE_COLUMNS = ("task", "period", "item_id", "position", "answers_needed", "answered_by")
_MACHINE_COLUMNS = ("label", "confidence", "probability")


@dataclass(frozen=True)
class Settings:
    """Each field is the var of that name with the prefix `labelcert_`. docs/settings.md explains them."""

    contracts: tuple[Contract, ...] = ()
    budget: int = 400
    queue_size: int | None = None
    queue_columns: tuple[str, ...] = ()
    seed: str = "labelcert"
    periods_complete: bool = False
    closed_before: str | None = None
    overlap_share: float = 0.0
    overlap_answers: int = 2
    leave_out_annotators: tuple[str, ...] = ()
    tasks: Mapping[str, Task] = field(default_factory=dict)

    def task(self, name: str | None) -> Task:
        return self.tasks.get(str(name)) or Task()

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


_KEYS: dict[str, checks.Check] = {
    "labelcert_budget": checks.whole(0, MAX_ANSWERS),
    "labelcert_queue_size": checks.whole(1, MAX_ANSWERS),
    "labelcert_queue_columns": checks.texts,
    "labelcert_seed": checks.text,
    "labelcert_periods_complete": checks.flag,
    "labelcert_closed_before": checks.text,
    "labelcert_overlap_share": checks.share(0.2, closed=True),
    "labelcert_overlap_answers": checks.whole(2, 25),
    "labelcert_leave_out_annotators": checks.texts,
}
VARS = ("labelcert_contracts", "labelcert_tasks", *_KEYS)


def parse_settings(variables: Mapping[str, Any]) -> Settings:
    values = checks.checked({name: variables.get(name) for name in _KEYS}, _KEYS, "")
    fields = {name.removeprefix("labelcert_"): value for name, value in values.items()}
    tasks = parse_tasks(variables.get("labelcert_tasks") or {})
    settings = Settings(_contracts(variables.get("labelcert_contracts") or []), tasks=tasks, **fields)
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
    if not isinstance(entries, list) or not 0 < len(entries) <= MAX_CONTRACTS:
        raise InputError(
            f"labelcert_contracts must list from 1 to {MAX_CONTRACTS} contracts, "
            "such as [{id: accuracy, kind: selective_risk, error: 0.1}]"
        )
    contracts = tuple(map(parse_contract, entries))
    name, count = Counter(contract.id for contract in contracts).most_common(1)[0]
    if count > 1:
        raise InputError(f"contract '{name}' is in labelcert_contracts {count} times; give each its own id")
    return contracts
