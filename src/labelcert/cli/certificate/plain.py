"""A certificate in plain words, for a reader who knows no statistics."""

import re
from typing import NamedTuple

from labelcert.cli.report import Row
from labelcert.contracts import Contract
from labelcert.words import counted, joined, percent, rounded_percent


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


_DECISIONS = {"machine": "keep the machine's label", "human": "have a person's label", "review": "are left to review"}


class Share(NamedTuple):
    decision: str
    name: str
    items: int
    percent: str


def has_window(row: Row) -> bool:
    """Whether the result covers earlier periods too."""
    return row["first_period"] not in (None, row["period"])


def failures_first(certificates: list[Row]) -> list[Row]:
    return sorted(certificates, key=lambda row: list(STANDINGS).index(row["status"]))


def meaning(row: Row, contract: Contract) -> Row:
    """What is found, for which items, what is left to review, and what is not promised."""
    finding, limits = f"Nothing is certified. {STANDINGS[row['status']].meaning}", list[str]()
    if row["status"] == "met":
        finding, limits = contract.meaning(row)
        finding = (
            finding.removesuffix(".")
            + f", with {percent(row['confidence'])} confidence" * contract.states_confidence
            + "."
        )
        if has_window(row):
            finding += f" That is for the periods {row['first_period']} to {row['period']} together."
            limits = [*limits, "It is not a promise for any one of the periods."]
        assumptions = (each for each in re.split(r"(?<=\.) ", row["statement"]) if "his assumes that" in each)
        finding = " ".join([finding, *assumptions])
    elif row["status"] == "insufficient" and not row["labels_used"]:
        finding = "Nothing is certified. No answers count yet."
    return {"finding": finding, "items": _items(row), "review": _review(row), "limits": limits}


def item_counts(row: Row) -> tuple[int, int, int]:
    """The period's items, late ones included, that keep the machine's label, have a person's, and are left."""
    counts = row.get("decisions", {})
    kept, answered = counts.get("machine", 0), counts.get("human", 0)
    return kept, answered, sum(counts.values()) - kept - answered


def shares(row: Row) -> list[Share]:
    """Empty where the contract hands no labels over."""
    counts = item_counts(row)
    return [
        Share(decision, name, items, rounded_percent(items / sum(counts)))
        for (decision, name), items in zip(_DECISIONS.items(), counts, strict=True)
        if any(counts)
    ]


def _items(row: Row) -> str:
    if not row["items_in_frame"]:
        return "No items are frozen yet."
    period = "" if row["period"] == "all" else f" of period {row['period']}"
    which = "Those that the promise names, among the" if row["items_kept"] and row["method"] != "dataset" else "The"
    sentences = [f"{which} {counted(row['items_in_frame'], 'item')}{period} that were frozen for this test"]
    if has_window(row):
        sentences[0] += f", with those from period {row['first_period']} on: {row['items_in_window']:,} in all"
    if late := row["items_outside_frame"]:
        sentences.append(f"It does not cover {counted(late, 'item')} that came later")
    return ". ".join(sentences) + "."


def _review(row: Row) -> str | None:
    if not (parts := shares(row)):
        return None
    total = counted(sum(part.items for part in parts), "item")
    return f"Of {total}, {joined([f'{part.items:,} ({part.percent}) {part.name}' for part in parts])}."
