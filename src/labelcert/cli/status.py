"""`labelcert status`."""

import textwrap

from labelcert import checks
from labelcert.cli import queue
from labelcert.cli.answers_used import read_tally, tally_in_words
from labelcert.cli.report import Exit, Report, Row, aligned
from labelcert.cli.rows import grouped
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError
from labelcert.words import counted


def chosen_certificates(warehouse: Warehouse, contract: str | None, period: str | None, max_age: int) -> list[Row]:
    """The certificate of each contract that the gate would look at: see the macro `_judged_certificate`."""
    if max_age and period is not None:
        raise InputError("--period and --max-age each choose a period; give only one")
    warehouse.node("queue")  # without the package's vars there is only an empty labelcert_certificates
    warehouse.check_ledgers()
    rows = warehouse.select("certificates", "order by contract_id, period")
    if not rows:
        raise InputError("labelcert_certificates is empty; run `labelcert build`")
    for name, column, value in (("contract", "contract_id", contract), ("period", "period", period)):
        if value is not None:
            known = {row[column] for row in rows if row[column]}
            if value not in known:
                hint = checks.nearest(value, known) if known else "load predictions, and run `labelcert build`"
                raise InputError(f"the last build has no {name} '{value}'; {hint}")
            rows = [row for row in rows if row[column] == value]
    if period is not None:
        return rows
    recent = grouped((row for row in rows if row["age"] is not None and row["age"] <= max_age), "contract_id")
    return [min(own, key=lambda row: (row["status"] == "insufficient", row["age"])) for own in recent.values()]


def exit_code(certificates: list[Row]) -> Exit:
    statuses = {row["status"] for row in certificates}
    if statuses - {"met", "insufficient"}:
        return Exit.NOT_MET
    return Exit.DONE if statuses == {"met"} else Exit.NEEDS_ANSWERS


def report_status(warehouse: Warehouse, contract: str | None, period: str | None, max_age: int) -> Report:
    with warehouse.connected():
        certificates = chosen_certificates(warehouse, contract, period, max_age)
        queued = queue.open_items(warehouse)
        plan = warehouse.select("int_plan", columns="contract_id, is_external")
        unread = len(queue.answers_since_build(warehouse))
        tally = read_tally(warehouse, certificates)
    code = exit_code(certificates)
    helpful, tasks = tasks_to_answer(certificates, plan), {row["task"] for row in certificates}
    step = _next_step(code, [item for item in queued if item.task in helpful], unread)
    table = [["Contract", "Period", "Status", "Coverage", "Answers used", "More needed"], *map(_row, certificates)]
    reasons = [f"{row['contract_id']}: {row['reason']}" for row in certificates]
    prose = [textwrap.fill(line, 100, subsequent_indent="  ") for line in (*tally_in_words(tally), "", *reasons)]
    items = sum(item.task in tasks for item in queued)
    data = {"contracts": certificates, "queue_items": items, "answers_since_build": unread, "next_step": step}
    return Report("\n".join([*aligned(table), "", *prose, "", f"Next: {step}"]), data | {"answers": tally}, code)


def tasks_to_answer(certificates: list[Row], plan: list[Row]) -> set[str]:
    """The tasks whose queue can help. It mends no stale contract, and an external sample never comes from it."""
    external = {row["contract_id"] for row in plan if row["is_external"]}
    unmet = [row for row in certificates if row["status"] != "met"] or certificates
    return {row["task"] for row in unmet if row["status"] != "stale" and row["contract_id"] not in external}


def _row(row: Row) -> list[str]:
    coverage = "-" if row["coverage"] is None else f"{row['coverage']:.1%}"
    needed = f"about {row['labels_needed']:,}" if row["labels_needed"] else "-"
    return [row["contract_id"], row["period"] or "-", row["status"], coverage, f"{row['labels_used'] or 0:,}", needed]


def _next_step(code: Exit, queued: list[queue.Item], unread: int) -> str:
    answer = f"`labelcert export queue.xlsx`, or `labelcert label`, to have {queue.counted_items(queued)} answered"
    if unread:
        return f"run `labelcert build` to read {counted(unread, 'new answer')}."
    if code == Exit.DONE:
        more = f" For more coverage, run {answer}." if queued else ""
        return f"run `labelcert certificate --output certificate.html`.{more}"
    if queued:
        return f"run {answer}."
    return "the queue has nothing for the unmet contracts; do what their reasons say, then run `labelcert build`."
