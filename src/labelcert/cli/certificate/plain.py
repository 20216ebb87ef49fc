"""A certificate in plain words, for a reader who knows no statistics."""

from typing import NamedTuple

from labelcert.cli.report import Row
from labelcert.contracts import Contract
from labelcert.words import counted, decimal, joined


class Standing(NamedTuple):
    name: str
    meaning: str


STANDINGS = {
    "violated": Standing("Failed", "The labels have become worse than the target allows."),
    "infeasible": Standing("Not met", "The target is out of reach as things stand."),
    "stale": Standing("Out of date", "The data changed after it was frozen, so the sample no longer speaks for it."),
    "insufficient": Standing("Not yet shown", "The test is not finished."),
    "met": Standing("Met", ""),
}
"""By status, the worst first."""


class Share(NamedTuple):
    decision: str
    name: str
    items: int
    percent: str


def failures_first(certificates: list[Row]) -> list[Row]:
    return sorted(certificates, key=lambda row: list(STANDINGS).index(row["status"]))


def meaning(row: Row, contract: Contract) -> Row:
    """What is found, for which items, what is left to review, and what is not promised."""
    finding, limits = f"Nothing is certified. {STANDINGS[row['status']].meaning}", list[str]()
    if row["status"] == "met":
        finding, limits = contract.meaning(row)
        if row["first_period"] not in (None, row["period"]):
            finding += f" That is for the periods {row['first_period']} to {row['period']} together."
            limits = [*limits, "It is not a promise for any one of the periods."]
        finding += " The promise names what it assumes." * ("This assumes" in row["statement"])
    elif row["status"] == "insufficient" and not row["labels_used"]:
        finding = "Nothing is certified. No answers count yet."
    return {"finding": finding, "items": _items(row), "review": _review(row), "limits": limits}


def shares(row: Row) -> list[Share]:
    """How the period's items are divided, late ones included, where the contract hands labels over."""
    counts = row.get("decisions", {})
    total, kept, answered = sum(counts.values()), counts.get("machine", 0), counts.get("human", 0)
    parts = [
        ("machine", "keep the machine's label", kept),
        ("human", "have a person's label", answered),
        ("review", "are left to review", total - kept - answered),
    ]
    return [Share(*part, decimal(100 * part[2] / total, 1) + "%") for part in parts] if total else []


def _items(row: Row) -> str:
    if not row["items_in_frame"]:
        return "No items are frozen yet."
    period = "" if row["period"] == "all" else f" of period {row['period']}"
    sentences = [f"The {counted(row['items_in_frame'], 'item')}{period} that were frozen for this test"]
    if row["first_period"] not in (None, row["period"]):
        sentences[0] += f", with those from period {row['first_period']} on: {row['items_in_window']:,} in all"
    if late := row["items_outside_frame"]:
        sentences.append(f"It does not cover {counted(late, 'item')} that came later")
    return ". ".join(sentences) + "."


def _review(row: Row) -> str | None:
    if not (parts := shares(row)):
        return None
    total = counted(sum(part.items for part in parts), "item")
    return f"Of {total}, {joined([f'{part.items:,} ({part.percent}) {part.name}' for part in parts])}."
