"""A certificate with the rows behind it, from the warehouse."""

import json
from typing import TYPE_CHECKING

from labelcert import __version__
from labelcert.cli.certificate import evidence, wording
from labelcert.cli.report import Row
from labelcert.cli.rows import grouped
from labelcert.engine.frames import PartHeader
from labelcert.engine.keys import period_order
from labelcert.engine.planned_test import contract_of
from labelcert.errors import InputError

if TYPE_CHECKING:
    from labelcert.cli.warehouse import Warehouse


def read_certificates(warehouse: "Warehouse", chosen: list[Row], unread: int) -> Row:
    """`chosen` are rows of labelcert_certificates, and `unread` counts the answers that no build has read."""
    return {
        "labelcert_version": __version__,
        "project": warehouse.project.project_name,
        "answers_since_build": unread,
        "certificates": [_with_evidence(warehouse, row) for row in chosen],
    }


def _with_evidence(warehouse: "Warehouse", certificate: Row) -> Row:
    own = " and ".join(f"{name} = {warehouse.literal(certificate[name])}" for name in ("contract_id", "period"))
    decided = warehouse.select("int_decisions", f"where record = 'certificate' and {own}", ", ".join(certificate))
    if decided != [certificate]:  # a build that stopped early may have decided what no ledger holds yet
        raise InputError(
            f"the last build stopped before it recorded the certificate of '{certificate['contract_id']}'; "
            "run `labelcert build`"
        )
    tests = warehouse.select("int_decisions", f"where record = 'test' and {own}", "contract, source, parts")
    contract, task = contract_of(tests[0]["contract"]), warehouse.settings.task(certificate["task"])
    rules = warehouse.select("int_decisions", f"where decision = 'machine' and {own}", ", ".join(evidence.RULE_COLUMNS))
    spellings = {test["source"]: _spellings(warehouse, test["parts"]) for test in tests if test["parts"]}
    row = certificate | evidence.behind(
        contract, task, lambda name: warehouse.select(name, f"where {own}"), rules, spellings
    )
    if "prevalence" in row:
        row |= _rates_so_far(warehouse, certificate)
    if contract.keeps_labels:
        counts = warehouse.select("labels", f"where {own} group by decision", "decision, count(*) as item_count")
        row["decisions"] = dict(sorted((each["decision"], each["item_count"]) for each in counts))
    recorded = warehouse.select("certificate_history", f"where {own}", "max(recorded_at) as newest")[0]["newest"]
    row |= {"recorded_at": recorded and f"{recorded:%Y-%m-%d %H:%M} UTC", "task_question": task.question}
    return wording.worded(row, contract)


def _spellings(warehouse: "Warehouse", parts: str) -> dict[str, int]:
    keys = ", ".join(warehouse.literal(PartHeader._make(part).content_key) for part in json.loads(parts))
    counts = "label, sum(item_count) as item_count"
    rows = warehouse.select("cache_cells", f"where content_key in ({keys}) group by label", counts)
    return {row["label"]: int(row["item_count"]) for row in rows}


def _rates_so_far(warehouse: "Warehouse", certificate: Row) -> Row:
    """The periods up to the certificate's, whether or not they have rates, and their rates."""
    own = f"where contract_id = {warehouse.literal(certificate['contract_id'])}"
    periods = sorted((row["period"] for row in warehouse.select("certificates", own, "period")), key=period_order)
    periods = periods[: periods.index(certificate["period"]) + 1]
    rates = grouped(evidence.in_order("prevalence", warehouse.select("prevalence", own)), "period")
    return {"periods": periods, "prevalence": [rate for period in periods for rate in rates[period]]}
