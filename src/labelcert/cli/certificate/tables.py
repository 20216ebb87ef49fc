"""The tables of a certificate's results. The text, the page and its charts take their figures from here."""

from typing import NamedTuple

from labelcert.cli.certificate.plain import has_window
from labelcert.cli.certificate.ranking import machine_rates, ranked
from labelcert.cli.certificate.wording import subject
from labelcert.cli.report import Row
from labelcert.cli.rows import grouped
from labelcert.words import decimal, percent, rounded

_ENDS = ("estimate", "lower_bound", "upper_bound")


class Line(NamedTuple):
    cells: list[str]
    places: dict[str, float] = {}  # noqa: RUF012 (a field's default)
    """Where to draw the interval's ends and the other marks, in hundredths of the scale's width."""


class Table(NamedTuple):
    title: str
    header: list[str]
    lines: list[Line]
    names: int = 1
    """How many of the first columns hold names, and not numbers."""
    caption: str = ""


class Figures(NamedTuple):
    machine: str
    estimate: str
    interval: str


def results(row: Row) -> list[Table]:
    found = [] if row["status"] == "stale" else [_thresholds(row), _rates(row), _comparisons(row)]
    return [table for table in found if table.lines]


def figures(rate: Row, row: Row) -> Figures:
    """One row of labelcert_prevalence, rounded as the statement rounds it."""
    unit, factor = ("", 1) if row["has_scores"] else ("%", 100)
    machine = "-" if rate["machine_rate"] is None else decimal(factor * rate["machine_rate"], 1 if unit else 2) + unit
    if rate["estimate"] is None:
        return Figures(machine, "-", "-")
    estimate, lower, upper = (factor * rate[end] for end in _ENDS)
    middle, low, high = (text + unit for text in rounded(estimate, lower, upper))
    return Figures(machine, middle, "exact" if lower == upper else f"{low} to {high}")


def dated(row: Row) -> str:
    """The end of a title, where the predictions have periods."""
    if has_window(row):
        return f", {row['first_period']} to {row['period']}"
    return "" if row["period"] == "all" else f", {row['period']}"


def weighted(row: Row) -> str:
    return f", weighted by {row['weight']}" if row["weight"] else ""


def _thresholds(row: Row) -> Table:
    """A row for each tier and version, and for each label if they differ. One threshold needs no table."""
    lines = []
    for own in grouped(row.get("rules", []), "tier", "model_version", "prompt_version").values():
        kept = {rule["label"]: _kept(rule) for rule in own if rule["label"] is not None}
        labels = ranked(kept, (), row["machine_labels"].get(own[0]["source"], {}))
        shown = {"any": kept[labels[0]]} if len(set(kept.values())) == 1 else {label: kept[label] for label in labels}
        lines += [Line([subject(own[0]), *pair]) for pair in shown.items()]
    is_needed = row["status"] == "met" and len(lines) > 1
    return Table("Which labels are kept", ["Source", "Label", "Confidence"], lines * is_needed, names=2)


def _kept(rule: Row) -> str:
    return (
        "all kept" if rule["keeps_all"] else "none kept" if rule["threshold"] is None else f"from {rule['threshold']!r}"
    )


def _rates(row: Row) -> Table:
    rates = [rate for rate in row.get("prevalence", []) if rate["period"] == row["period"]]
    labels = ranked((rate["label"] for rate in rates), row["named_labels"], machine_rates(row))
    places = {label: place for place, label in enumerate(labels)}
    rates.sort(key=lambda rate: (rate["segment"] != "all", rate["segment"], places[rate["label"]]))
    start = int(all(rate["segment"] == "all" for rate in rates))
    lines = [
        Line([rate["segment"], rate["label"], *figures(rate, row)][start:], drawn)
        for rate, drawn in zip(rates, _places(rates, "machine_rate", *_ENDS), strict=True)
    ]
    header = ["Segment", "Label", "Machine says", "People would say", f"{percent(row['confidence'])} range"]
    title = f"{'Mean score' if row['has_scores'] else 'Share of items'}{weighted(row)}{dated(row)}"
    caption = f"Each range holds the true figure in about {percent(row['confidence'])} of samples."
    caption += " A dash stands for too few answers." * any(rate["estimate"] is None for rate in rates)
    return Table(title, header[start:], lines, 2 - start, caption)


def _comparisons(row: Row) -> Table:
    leads = [lead | {"zero": 0} for lead in row.get("comparisons", []) if lead["estimate"] is not None]
    lines = [
        Line([lead["other_source"], estimate, "exact" if low == high else f"{low} to {high}"], drawn)
        for lead, drawn in zip(leads, _places(leads, "zero", *_ENDS), strict=True)
        for estimate, low, high in [
            rounded(100 * lead["estimate"], 100 * lead["lower_bound"], 100 * lead["upper_bound"], "+")
        ]
    ]
    first = leads[0]["source"] if leads else ""
    caption = (
        f"How many more items in 100 get the people's label from {first}. A lead is clear if its range leaves out 0."
    )
    return Table(f"The lead of {first}", ["Over", "Lead", f"{percent(row['confidence'])} range"], lines, 1, caption)


def _places(rows: list[Row], *columns: str) -> list[dict[str, float]]:
    """On one scale for all the rows, which takes in 0."""
    values = [0, *(row[name] for row in rows for name in columns if row[name] is not None)]
    least, width = min(values), max(values) - min(values) or 1
    return [
        {name: round(100 * (row[name] - least) / width, 1) for name in columns if row[name] is not None} for row in rows
    ]
