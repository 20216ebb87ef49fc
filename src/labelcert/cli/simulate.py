"""`labelcert simulate`."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from tqdm import tqdm

from labelcert.cli.files.options import PredictionOptions
from labelcert.cli.files.predictions import DEFAULT_SOURCE, parse_renames, read_by_item, read_predictions, rule_of_file
from labelcert.cli.files.scores import score_warnings
from labelcert.cli.files.tables import FileTable
from labelcert.cli.report import Report, Row, aligned
from labelcert.confidences import ranks
from labelcert.engine.settings import PREFIX, parse_settings
from labelcert.errors import InputError
from labelcert.memory.columns import Columns
from labelcert.memory.inputs import InputTables
from labelcert.simulation.dataset import Dataset
from labelcert.simulation.summary import simulate
from labelcert.words import counted

_TITLES = {
    "mean_coverage": "Mean coverage",
    "false_certificate_rate": "Runs with a false certificate",
    "unanswered_miss_rate": "Runs whose unanswered labels miss the target",
    "coverage": "Intervals that cover it",
    "clear_rate": "Runs with a clear result",
}
"""Those of the measures that are shown as percentages."""


def report_simulation(
    predictions: Path,
    human_labels: Path,
    probabilities: Path | None,
    contracts: Sequence[str],
    runs: int,
    encoding: str,
    reading: PredictionOptions,
    **settings: Any,
) -> Report:
    entries = [
        {"id": "simulated" + f"_{number}" * (len(contracts) > 1)} | _entry(text)
        for number, text in enumerate(contracts, start=1)
    ]
    rule = rule_of_file(predictions, encoding, reading)
    table = read_predictions(predictions, encoding, parse_renames(reading), None, reading.order, rule)
    records = list(table.records)
    tasks = dict.fromkeys({record.cells.get("task", "default") for record in records}, reading.declared)
    settings |= {"contracts": entries, "tasks": tasks, "confidence_order": reading.order}
    checked = parse_settings({PREFIX + name: value for name, value in settings.items()})
    warnings = [] if rule else score_warnings(record.cells for record in records)
    machine = _columns(predictions, FileTable(table.columns, iter(records)))
    machine = machine.with_words("confidence", ranks(checked.confidence_order))
    people = _columns(human_labels, read_by_item(human_labels, encoding, {}, ("item_id", "label")))
    stated = probabilities and _columns(probabilities, read_by_item(probabilities, encoding, {}, ("item_id", "label")))
    tables = InputTables().adding(
        predictions=machine,
        items=machine,
        human_labels=people.with_default("annotator_id", "annotator").with_default("is_blind", "true"),
        probabilities=stated and stated.with_default("source", DEFAULT_SOURCE),
    )
    summary = simulate(checked, Dataset(tables), runs, partial(tqdm, unit="run"))
    results = summary["results"]
    summary["warnings"] = warnings = warnings + summary["warnings"]
    lines = [*warnings, f"{counted(runs, 'run')} used {summary['mean_labels']:,.1f} answers on average."]
    lines += [line for result in results for line in _lines(result)]
    return Report("\n".join(lines), summary | (results[0] if len(results) == 1 else {}))


def _entry(text: str) -> Row:
    try:
        entry = yaml.safe_load(text)
    except yaml.YAMLError:
        entry = None
    if not isinstance(entry, dict):
        raise InputError(f"--contract is {text!r}; write it like '{{kind: selective_risk, error: 0.1}}'")
    return entry


def _columns(path: Path, table: FileTable) -> Columns:
    """An empty cell is a missing value."""
    rows = [record.cells for record in table.records]
    return Columns(path.name, {name: [row[name] or None for row in rows] for name in table.columns})


def _lines(result: Row) -> Iterator[str]:
    statuses = ", ".join(f"{count:,} {status}" for status, count in result["statuses"].items())
    yield from ("", f"{result['contract_id']} ({result['period']}): {statuses}")
    yield f"  The first run ended with: {result['first_reason']}"
    figures = [[_title(name), _shown(name, value)] for name, value in result.items() if isinstance(value, float)]
    yield from aligned(figures, "  ")
    for key, heading in (("labels", "Label"), ("comparisons", "Against")):
        if entries := result.get(key):
            rows = [[name, *(_shown(*pair) for pair in found.items())] for name, found in entries.items()]
            yield from aligned([[heading, *map(_title, next(iter(entries.values())))], *rows], "  ")


def _title(name: str) -> str:
    return _TITLES.get(name, name.replace("_", " ").capitalize())


def _shown(name: str, value: float) -> str:
    return f"{value:.1%}" if name in _TITLES else f"{value:.4f}"
