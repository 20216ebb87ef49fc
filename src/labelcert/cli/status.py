"""`labelcert status`."""

import textwrap

from labelcert import checks
from labelcert.cli import queue
from labelcert.cli.report import Exit, Report, Row, aligned
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError
from labelcert.words import counted


def chosen_certificates(warehouse: Warehouse, contract: str | None, period: str | None) -> list[Row]:
    """Each contract's certificate for the period, or for its latest one."""
    warehouse.node("queue")  # without the package's vars there is only an empty labelcert_certificates
    rows = warehouse.select("certificates", "order by contract_id, period")
    if not rows:
        raise InputError("labelcert_certificates is empty; run `dbt build`, without --empty")
    for name, column, value in (("contract", "contract_id", contract), ("period", "period", period)):
        if value is not None:
            known = {row[column] for row in rows if row[column]}
            if value not in known:
                cure = checks.nearest(value, known) if known else "load predictions, and run `dbt build`"
                raise InputError(f"the last build has no {name} '{value}'; {cure}")
            rows = [row for row in rows if row[column] == value]
    return [row for row in rows if period is not None or row["is_latest"]]


def exit_code(certificates: list[Row]) -> Exit:
    statuses = {row["status"] for row in certificates}
    if statuses - {"met", "insufficient"}:
        return Exit.NOT_MET
    return Exit.DONE if statuses == {"met"} else Exit.NEEDS_ANSWERS


def report_status(warehouse: Warehouse, contract: str | None, period: str | None) -> Report:
    with warehouse.connected():
        certificates = chosen_certificates(warehouse, contract, period)
        tasks = {row["task"] for row in certificates}
        queued = sum(item.task in tasks for item in queue.open_items(warehouse))
        unread = len(queue.answers_since_build(warehouse))
    code = exit_code(certificates)
    step = _next_step(code, queued, unread)
    table = [["Contract", "Period", "Status", "Coverage", "Answers used", "More needed"], *map(_row, certificates)]
    reasons = [
        textwrap.fill(f"{row['contract_id']}: {row['reason']}", 100, subsequent_indent="  ") for row in certificates
    ]
    data = {"contracts": certificates, "queue_items": queued, "answers_since_build": unread, "next_step": step}
    return Report("\n".join([*aligned(table), "", *reasons, "", f"Next: {step}"]), data, code)


def _row(row: Row) -> list[str]:
    coverage = "-" if row["coverage"] is None else f"{row['coverage']:.1%}"
    needed = f"about {row['labels_needed']:,}" if row["labels_needed"] else "-"
    return [row["contract_id"], row["period"] or "-", row["status"], coverage, f"{row['labels_used'] or 0:,}", needed]


def _next_step(code: Exit, queued: int, unread: int) -> str:
    answer = f"`labelcert export queue.xlsx`, or `labelcert label`, to have {counted(queued, 'item')} answered"
    if unread:
        return f"run `dbt build` to read {counted(unread, 'new answer')}."
    if code == Exit.DONE:
        more = f" For more coverage, run {answer}." if queued else ""
        return f"run `labelcert certificate --output certificate.html`.{more}"
    return f"run {answer}." if queued else "the queue is empty; do what the reasons say, then run `dbt build`."
