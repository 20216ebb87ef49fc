"""`labelcert certificate`."""

import json
from pathlib import Path

import click

from labelcert import __version__
from labelcert.cli import queue
from labelcert.cli.certificate import page, wording
from labelcert.cli.report import Report, Row
from labelcert.cli.status import chosen_certificates, exit_code
from labelcert.cli.warehouse import Warehouse
from labelcert.engine.keys import period_order
from labelcert.engine.slot import Slot
from labelcert.errors import InputError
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
        certificates = [_with_evidence(warehouse, row) for row in chosen_certificates(warehouse, contract, period)]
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


def _with_evidence(warehouse: Warehouse, certificate: Row) -> Row:
    """A certificate with the rows of the tables behind it. Rates come with those of earlier periods."""
    contract, period = (warehouse.literal(certificate[column]) for column in ("contract_id", "period"))
    own = f"where contract_id = {contract} and period = {period}"
    tables = _TABLES[certificate["kind"]] | _FOR_EVERY_KIND
    evidence: Row = {name: warehouse.select(name, f"{own} order by {order}") for name, order in tables.items()}
    if certificate["kind"] == "selective_risk":
        columns = "tier, source, model_version, prompt_version, label, threshold"
        evidence["rules"] = warehouse.select("int_rules", f"{own} order by tier, label", f"distinct {columns}")
    if certificate["kind"] == "ppi":
        rates = warehouse.select("prevalence", f"where contract_id = {contract} order by segment, label")
        rates = [rate for rate in rates if period_order(rate["period"]) <= period_order(certificate["period"])]
        evidence["prevalence"] = sorted(rates, key=lambda rate: period_order(rate["period"]))
    recorded = warehouse.select("certificate_history", own, "max(recorded_at) as recorded_at")[0]["recorded_at"]
    planned = [Slot.from_row(row).contract for row in warehouse.select("int_plan", own)]
    evidence["is_external"] = any(tier.is_external for tier in planned)
    evidence["reuse_sample"] = any(tier.reuse_sample for tier in planned)
    left_out = f"where is_left_out and task = {warehouse.literal(str(certificate['task']))}"
    evidence["annotators_left_out"] = len(warehouse.select("int_ranked_answers", left_out, "distinct annotator_id"))
    certificate = certificate | {"recorded_at": recorded and f"{recorded:%Y-%m-%d %H:%M} UTC"} | evidence
    return certificate | {"methods": wording.methods(certificate)}
