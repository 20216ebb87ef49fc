"""The rows behind one certificate, in one form whether a warehouse or a bundle gives them."""

from collections.abc import Callable, Iterable, Mapping

from labelcert import dbt_files
from labelcert.cli.real_labels import merged_spellings, real_labels
from labelcert.cli.report import Row
from labelcert.contracts import Contract
from labelcert.engine.settings import PREFIX
from labelcert.tasks import Task

RULE_COLUMNS = ("tier", "source", "model_version", "prompt_version", "label", "threshold", "keeps_all")

_FOR_EVERY_KIND = ("confusion", "calibration")
_PRIVATE_COLUMNS = {"item_id", "annotator_id"}
"""A certificate is handed on, so it leaves out the tables that have one of these."""

_ORDERS = {"thresholds": ("source", "label", "coverage"), "prevalence": ("segment", "label")}
"""Any other table is sorted by all its columns."""


def table_names(contract: Contract) -> list[str]:
    names = (*contract.tables, *_FOR_EVERY_KIND)
    return [name for name in names if _PRIVATE_COLUMNS.isdisjoint(dbt_files.column_types(PREFIX + name))]


def behind(
    contract: Contract,
    task: Task,
    rows_of: Callable[[str], list[Row]],
    rules: Iterable[Row],
    spellings: Mapping[str, Mapping[str, int]],
) -> Row:
    """`spellings` counts each source's frozen items by their label."""
    found: Row = {name: in_order(name, rows_of(name)) for name in table_names(contract)}
    if contract.keeps_labels:
        distinct = {tuple(rule[name] for name in RULE_COLUMNS) for rule in rules}
        found["rules"] = in_order("rules", (dict(zip(RULE_COLUMNS, rule, strict=True)) for rule in distinct))
    found["machine_labels"] = {source: _classes(spellings[source], task) for source in sorted(spellings)}
    return found


def in_order(name: str, rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: [(row[column] is None, row[column]) for column in _ORDERS.get(name) or row])


def _classes(spellings: Mapping[str, int], task: Task) -> dict[str, int]:
    counts = merged_spellings({name: count for name, count in spellings.items() if task.machine_key(name)}, task)
    return {label: counts[label] for label in sorted(real_labels(counts))}
