"""How many answers the last build read, and why a contract uses fewer."""

from labelcert.cli.report import Row
from labelcert.cli.rows import grouped
from labelcert.cli.warehouse import Warehouse
from labelcert.words import counted

_WHY = {
    "outside_sample": "outside its sample",
    "unread": "answered before it asked, and read once it does",
    "unresolved": "skipped, or short of blind answers",
    "out_of_turn": "behind an unanswered item in its random order, or past the end of its test",
}


def read_tally(warehouse: Warehouse, certificates: list[Row]) -> Row | None:
    """The answers to these certificates' tasks, and for each certificate the answered items that it does not use.

    It is None where a build failed or left out a table that this needs.
    """
    if not all(warehouse.exists(warehouse.node(name)) for name in ("sample", "excluded_answers")):
        return None
    tasks = {row["task"] for row in certificates}
    counts = "task, count(*) as answers, count(distinct item_id) as items"
    totals = {row["task"]: row for row in warehouse.select("stg_answers", "group by task", counts)}
    excluded = warehouse.select("excluded_answers", "group by task, reason", "task, reason, count(*) as answers")
    reasons = grouped((row for row in excluded if row["task"] in tasks), "reason")
    sampled = warehouse.select(
        "sample",
        f"""as sampled where exists (
            select 1 from {warehouse.table("stg_answers")} as staged
            where staged.task = sampled.task and staged.item_id = sampled.item_id
        ) group by contract_id, period""",
        """contract_id, period, count(distinct item_id) as items,
        count(distinct case when answer_state = 'hidden' then item_id end) as unread,
        count(distinct case when human_label is not null then item_id end) as resolved""",
    )
    samples = {(row["contract_id"], row["period"]): row for row in sampled}
    return {
        "total": sum(row["answers"] for task, row in totals.items() if task in tasks),
        "not_evidence": {reason: sum(row["answers"] for row in rows) for reason, rows in sorted(reasons.items())},
        "contracts": [
            _use(row, totals[row["task"]]["items"], samples.get((row["contract_id"], row["period"]), {}))
            for row in certificates
            if row["task"] in totals and row["status"] != "stale"
        ],
    }


def _use(certificate: Row, answered: int, sample: Row) -> Row:
    used = certificate["labels_used"] or 0
    sampled, unread, resolved = (sample.get(name, 0) for name in ("items", "unread", "resolved"))
    unused = {
        "outside_sample": answered - max(sampled, used),
        "unread": unread,
        "unresolved": sampled - unread - max(resolved, used),  # the tests against people use unresolved items too
        "out_of_turn": resolved - used,
    }
    return {
        "contract_id": certificate["contract_id"],
        "items_answered": answered,
        "items_used": used,
        "items_unused": {why: count for why, count in unused.items() if count > 0},
    }


def tally_in_words(tally: Row | None) -> list[str]:
    if tally is None:
        return ["The answers cannot be counted until a build has made all of the package's tables."]
    lines = [f"The last build read {counted(tally['total'], 'answer')} in all."]
    if tally["not_evidence"]:
        lines[0] += f" Not evidence: {'; '.join(f'{count:,} ({why})' for why, count in tally['not_evidence'].items())}."
    for use in tally["contracts"]:
        if unused := "; ".join(f"{count:,} {_WHY[why]}" for why, count in use["items_unused"].items()):
            answered = counted(use["items_answered"], "answered item")
            lines.append(f"{use['contract_id']} uses {use['items_used']:,} of its task's {answered}. Unused: {unused}.")
    return lines
