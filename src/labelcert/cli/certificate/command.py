"""`labelcert certificate`."""

import json
from pathlib import Path

import click

from labelcert import __version__
from labelcert.cli import queue
from labelcert.cli.certificate import page, wording
from labelcert.cli.choices import read_slices
from labelcert.cli.real_labels import item_counts, real_labels
from labelcert.cli.report import Report, Row
from labelcert.cli.rows import grouped
from labelcert.cli.status import chosen_certificates, exit_code
from labelcert.cli.warehouse import Warehouse
from labelcert.contracts import Contract
from labelcert.engine.keys import period_order
from labelcert.engine.planned_test import contract_of
from labelcert.errors import InputError
from labelcert.tasks import Task
from labelcert.words import counted

_FOR_EVERY_KIND = ("confusion", "calibration")
_ORDERS = {"thresholds": "source, label, coverage"}
"""Any other table is sorted by all its columns."""

_PRIVATE_COLUMNS = {"item_id", "annotator_id"}
"""A certificate is handed on, so it leaves out the tables that have one of these."""

_RULE_COLUMNS = "tier, source, model_version, prompt_version, label, threshold, keeps_all"
_SUFFIXES = {".html": "html", ".htm": "html", ".json": "json"} | dict.fromkeys((".txt", ".md", ".tex", ""), "text")


def report_certificate(
    warehouse: Warehouse, form: str | None, output: Path | None, contract: str | None, period: str | None, max_age: int
) -> Report:
    suffix = output.suffix.lower() if output else ""
    if suffix not in _SUFFIXES:
        raise InputError(
            f"a certificate is not a {suffix} file; end --output in .html, .json or .txt. For a PDF, print the page"
        )
    with warehouse.connected():
        chosen, slices = chosen_certificates(warehouse, contract, period, max_age), read_slices(warehouse)
        certificates = [_with_evidence(warehouse, row, slices) for row in chosen]
        unread = len(queue.answers_since_build(warehouse))
    if unread:
        click.echo(f"This leaves out {counted(unread, 'new answer')}; run `labelcert build` first.", err=True)
    data = {"labelcert_version": __version__, "project": warehouse.project.project_name, "certificates": certificates}
    forms = {
        "text": lambda: "\n\n".join(map(wording.as_text, certificates)),
        "methods": lambda: "\n\n".join(row["methods"] for row in certificates),
        "html": lambda: page.as_html(data),
        "json": lambda: json.dumps(data, indent=2, ensure_ascii=False),
    }
    text = forms[form or _SUFFIXES[suffix]]()
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(text + "\n", encoding="utf-8")
        met = sum(row["status"] == "met" for row in certificates)
        text = f"Wrote {output}: {met:,} of {counted(len(certificates), 'contract')} met."
    return Report(text, data, exit_code(certificates))


def _with_evidence(warehouse: Warehouse, certificate: Row, slices: list[Row]) -> Row:
    """A certificate with its wording, and the rows of the tables behind it."""
    own = " and ".join(f"{name} = {warehouse.literal(certificate[name])}" for name in ("contract_id", "period"))
    contract, evidence = _contract_behind(warehouse, certificate, own), Row()
    for name in (*contract.tables, *_FOR_EVERY_KIND):
        columns = warehouse.node(name).columns
        if name == "prevalence":  # its charts run over time
            evidence |= _rates_so_far(warehouse, certificate)
        elif _PRIVATE_COLUMNS.isdisjoint(columns):
            evidence[name] = warehouse.select(name, f"where {own} order by {_ORDERS.get(name) or ', '.join(columns)}")
    if contract.keeps_labels:
        rules = f"where decision = 'machine' and {own} order by tier, model_version, prompt_version, label"
        evidence["rules"] = warehouse.select("int_decisions", rules, f"distinct {_RULE_COLUMNS}")
    recorded = warehouse.select("certificate_history", f"where {own}", "max(recorded_at) as newest")[0]["newest"]
    row = certificate | {"recorded_at": recorded and f"{recorded:%Y-%m-%d %H:%M} UTC"} | evidence
    row |= {
        "is_external": contract.is_external,
        "named_labels": list(contract.named_labels),
        "machine_labels": _machine_labels(certificate, warehouse.settings.task(certificate["task"]), slices),
        "question": contract.question,
    }
    return row | {"facts": wording.facts(row, contract), "methods": wording.methods(row, contract)}


def _contract_behind(warehouse: Warehouse, certificate: Row, own: str) -> Contract:
    """The contract as it was tested. A build that stopped early may have decided what no ledger holds yet."""
    decided = warehouse.select("int_decisions", f"where record = 'certificate' and {own}", ", ".join(certificate))
    if decided != [certificate]:
        raise InputError(
            f"the last build stopped before it recorded the certificate of '{certificate['contract_id']}'; "
            "run `labelcert build`"
        )
    return contract_of(warehouse.select("int_decisions", f"where record = 'test' and {own}", "contract")[0]["contract"])


def _rates_so_far(warehouse: Warehouse, certificate: Row) -> Row:
    """The periods up to the certificate's, whether or not they have rates, and their rates."""
    own = f"where contract_id = {warehouse.literal(certificate['contract_id'])}"
    periods = sorted((row["period"] for row in warehouse.select("certificates", own, "period")), key=period_order)
    periods = periods[: periods.index(certificate["period"]) + 1]
    rates = grouped(warehouse.select("prevalence", f"{own} order by segment, label"), "period")
    return {"periods": periods, "prevalence": [rate for period in periods for rate in rates[period]]}


def _machine_labels(certificate: Row, task: Task, slices: list[Row]) -> dict[str, dict[str, int]]:
    """For each source, the number of items of each class. A closed period has no slices, so the others stand in."""
    found = {}
    for source, rows in grouped(grouped(slices, "task")[certificate["task"]], "source").items():
        counts = item_counts(grouped(rows, "period")[certificate["period"]] or rows, task)
        found[source] = {label: counts[label] for label in sorted(real_labels(counts))}
    return found
