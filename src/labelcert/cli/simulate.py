"""`labelcert simulate`."""

from functools import partial
from pathlib import Path
from typing import Any

import yaml
from tqdm import tqdm

from labelcert.cli.files.predictions import read_by_item, read_predictions
from labelcert.cli.report import Report, Row, aligned
from labelcert.engine.settings import parse_settings
from labelcert.errors import InputError
from labelcert.simulation import dataset, summary
from labelcert.words import counted, percent


def report_simulation(
    predictions: Path, human_labels: Path, contract: str, runs: int, encoding: str, **settings: Any
) -> Report:
    variables = {f"labelcert_{name}": value for name, value in settings.items()}
    checked = parse_settings(variables | {"labelcert_contracts": [_entry(contract)]})
    machine = read_predictions(predictions, encoding, {})
    people = read_by_item(human_labels, encoding, {}, ("item_id", "label"))
    resolved, data = dataset.read(
        checked.contracts[0],
        [record.cells for record in machine.records],
        [{"annotator_id": "annotator"} | record.cells for record in people.records],
    )
    result = summary.simulate(resolved, data, checked, runs, partial(tqdm, unit="run"))
    statuses = ", ".join(f"{count:,} {status}" for status, count in result["statuses"].items())
    lines = [f"{counted(runs, 'run')} ({statuses}) used {result['mean_labels']:,.1f} answers on average.", ""]
    rows = _rate_rows(result) if resolved.kind == "ppi" else _risk_rows(result, 1 - resolved.confidence)
    return Report("\n".join(lines + aligned(rows)), result)


def _entry(text: str) -> Row:
    try:
        entry = yaml.safe_load(text)
    except yaml.YAMLError:
        entry = None
    if not isinstance(entry, dict):
        raise InputError(f"--contract is {text!r}; write it like '{{kind: selective_risk, error: 0.1}}'")
    return {"id": "simulated"} | entry


def _risk_rows(result: Row, allowed: float) -> list[list[str]]:
    return [
        ["Mean coverage", f"{result['mean_coverage']:.1%}"],
        ["False certificates", f"{result['false_certificate_rate']:.1%} of runs ({percent(allowed)} allowed)"],
        ["Unanswered labels miss the target", f"{result['unanswered_miss_rate']:.1%} of runs"],
    ]


def _rate_rows(result: Row) -> list[list[str]]:
    return [["Label", "Truth", "Intervals that cover it", "Mean width"]] + [
        [label, f"{found['truth']:.4f}", f"{found['coverage']:.1%}", f"{found['mean_width']:.4f}"]
        for label, found in result["labels"].items()
    ]
