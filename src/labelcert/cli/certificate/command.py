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
from labelcert.cli.status import chosen_certificates, exit_code
from labelcert.cli.warehouse import Warehouse
from labelcert.engine.keys import period_order
from labelcert.engine.rows import grouped
from labelcert.engine.slot import Slot
from labelcert.errors import InputError
from labelcert.tasks import Task
from labelcert.vocabulary import label_key
from labelcert.words import counted

_TABLES: dict[str, dict[str, str]] = {
    "selective_risk": {"thresholds": "source, label, coverage"},
    "ppi": {},
    "alt_test": {"alt_test": "period"},
    "distributional": {"distributional": "annotator_group"},
}
_FOR_EVERY_KIND = {"confusion": "source, machine_label, human_label", "calibration": "source, measure, band"}
_SUFFIXES = {".html": "html", ".htm": "html", ".json": "json"} | dict.fromkeys((".txt", ".md", ".tex", ""), "text")


def report_certificate(
    warehouse: Warehouse, form: str | None, output: Path | None, contract: str | None, period: str | None
) -> Report:
    suffix = output.suffix.lower() if output else ""
    if suffix not in _SUFFIXES:
        raise InputError(
            f"a certificate is not a {suffix} file; end --output in .html, .json or .txt. For a PDF, print the page"
        )
    with warehouse.connected():
        chosen, slices = chosen_certificates(warehouse, contract, period), read_slices(warehouse)
        certificates = [_with_evidence(warehouse, row, slices) for row in chosen]
        unread = len(queue.answers_since_build(warehouse))
    if unread:
        click.echo(f"This leaves out {counted(unread, 'new answer')}; run `dbt build` first.", err=True)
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
    """A certificate with the rows of the tables behind it."""
    contract, period = (warehouse.literal(certificate[column]) for column in ("contract_id", "period"))
    own = f"where contract_id = {contract} and period = {period}"
    tables = _TABLES[certificate["kind"]] | _FOR_EVERY_KIND
    evidence: Row = {name: warehouse.select(name, f"{own} order by {order}") for name, order in tables.items()}
    if certificate["kind"] == "selective_risk":
        columns = "tier, source, model_version, prompt_version, label, threshold"
        evidence["rules"] = warehouse.select("int_rules", f"{own} order by tier, label", f"distinct {columns}")
    if certificate["kind"] == "ppi":
        evidence |= _rates_so_far(warehouse, certificate)
    planned = [Slot.from_row(row).contract for row in warehouse.select("int_plan", own)]
    task = warehouse.settings.task(certificate["task"])
    evidence["is_external"] = any(tier.is_external for tier in planned)
    evidence["named_labels"] = [
        task.aliases.get(str(label_key(name)), name) for tier in planned for name in tier.labels
    ]
    evidence["machine_labels"] = _machine_labels(certificate, task, slices)
    recorded = warehouse.select("certificate_history", own, "max(recorded_at) as recorded_at")[0]["recorded_at"]
    certificate = certificate | {"recorded_at": recorded and f"{recorded:%Y-%m-%d %H:%M} UTC"} | evidence
    return certificate | {"methods": wording.methods(certificate)}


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
