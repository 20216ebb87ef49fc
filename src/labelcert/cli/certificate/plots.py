"""What the page plots for one certificate."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from labelcert.cli.certificate.charts import Chart, Mark, category_ticks, ticks
from labelcert.cli.certificate.wording import interval, rate_form
from labelcert.cli.report import Row
from labelcert.engine.rows import grouped
from labelcert.engine.rules import KEEP_ALL
from labelcert.words import percent

MOST_PANELS = 6
MOST_LABELS = 10


@dataclass(frozen=True)
class Confusion:
    title: str
    labels: list[str]
    rows: list[tuple[str, list[tuple[int, float]]]]
    """For each machine label, and each of `labels`: the sampled items, and their weighted share of the row."""
    caption: str


def error_charts(certificate: Row) -> list[Chart]:
    """Error against coverage: one chart for each tier, or under `per_class` for each of the largest labels."""
    tiers = _by_source(certificate, (row for row in certificate.get("thresholds", []) if row["n"]))
    return [
        _error_chart(certificate, rows, _of(tiers, source, rows[0]["label"]))
        for source, own in tiers.items()
        for rows in sorted(grouped(own, "label").values(), key=lambda rows: -rows[-1]["coverage"])[:MOST_PANELS]
    ]


def _error_chart(certificate: Row, rows: list[Row], subject: str) -> Chart:
    marks = [
        Mark(
            row["coverage"],
            row["errors"] / row["n"],
            "found" if row["certified"] else "open",
            f"Threshold {row['threshold']}: {row['errors']:,} errors in {row['n']:,}, p = {row['p_value']:.3g}",
        )
        for row in rows
    ]
    # The rules in force, not the last row that passed: a cascade's earlier tiers keep the thresholds that they froze.
    in_force = [
        rule["threshold"]
        for rule in certificate["rules"]
        if rule["threshold"] is not None
        and rule["source"] == rows[0]["source"]
        and rows[0]["label"] in (None, rule["label"])
    ]
    passed = [
        row
        for row in rows
        if in_force and (KEEP_ALL if row["threshold"] is None else row["threshold"]) >= min(in_force)
    ]
    x_ticks = ticks([0, rows[-1]["coverage"]])
    return Chart(
        title=f"Error against coverage{subject}",
        caption="The sample's error from each threshold up, with skips and ties as errors.",
        legend={"found": "Passed", "open": "Did not pass"},
        x_title="Coverage: the share of items kept",
        x_range=(0, x_ticks[-1][0]),
        x_ticks=x_ticks,
        y_ticks=ticks([0, min(1, 1.2 * certificate["error"]), *(mark.y for mark in marks)]),
        marks=marks,
        y_rules=[(certificate["error"], f"target {percent(certificate['error'])}")],
        x_rules=[
            (row["coverage"], "certified" + ("" if row["threshold"] is None else f" from {row['threshold']!r}"))
            for row in passed[-1:]
        ],
    )


def rate_charts(certificate: Row) -> list[Chart]:
    """The commonest labels: side by side if there is one period, and otherwise each over time."""
    rates = [
        row for row in certificate.get("prevalence", []) if row["segment"] == "all" and row["estimate"] is not None
    ]
    by_period, by_label = grouped(rates, "period"), grouped(rates, "label")
    commonest = sorted(by_label, key=lambda label: -by_label[label][-1]["estimate"])[:MOST_PANELS]
    if len(by_period) > 1:
        return [_rate_chart(certificate, by_label[label], "period", f" of {label} over time") for label in commonest]
    return [_rate_chart(certificate, [by_label[label][0] for label in commonest], "label", "")] if rates else []


def _rate_chart(certificate: Row, rows: list[Row], axis: str, subject: str) -> Chart:
    form, marks = rate_form(rows), []
    gap = 0.1 if axis == "label" else 0
    for place, row in enumerate(rows):
        bounds = row["lower_bound"], row["upper_bound"]
        title = f"{row[axis]}: {row['estimate']:{form}} ({interval(row, form)})"
        marks.append(Mark(place + gap, row["estimate"], "found", title, bounds))
        if row["machine_rate"] is not None:
            marks.append(Mark(place - gap, row["machine_rate"], "machine", f"Machine: {row['machine_rate']:{form}}"))
    return Chart(
        title=f"Machine and corrected rate{subject}",
        caption=f"Each bar is a {percent(certificate['confidence'])} interval, taken alone.",
        legend={"found": "Corrected", "machine": "Machine"},
        x_title=axis.capitalize(),
        x_range=(-0.5, len(rows) - 0.5),
        x_ticks=category_ticks([row[axis] for row in rows], most=MOST_PANELS if axis == "label" else 4),
        y_ticks=ticks(_heights(marks), is_share=form.endswith("%")),
        marks=marks,
        joined=("found", "machine") if axis == "period" else (),
    )


def calibration_charts(certificate: Row) -> list[Chart]:
    bands = (row for row in certificate["calibration"] if row["band"] and row["estimate"] is not None)
    groups = _by_source(certificate, bands)
    return [_calibration_chart(rows[::-1], _of(groups, source)) for source, rows in groups.items() if len(rows) > 1]


def _calibration_chart(rows: list[Row], subject: str) -> Chart:
    marks = []
    for place, row in enumerate(rows):
        title = f"{row['estimate']:.1%} right, from {row['labels_used']:,} answers"
        bounds = None if row["lower_bound"] is None else (row["lower_bound"], row["upper_bound"])
        marks.append(Mark(place + 0.1, row["estimate"], "found", title, bounds))
        if row["stated_probability"] is not None:
            marks.append(
                Mark(place - 0.1, row["stated_probability"], "machine", f"Stated: {row['stated_probability']:.1%}")
            )
    cuts = [row["lowest_confidence"] for row in rows]
    for digits in range(3, 8):  # as few as tell the bands apart
        names = ["none" if cut is None else f"≥ {cut:.{digits}g}" for cut in cuts]
        if len(set(names)) == len(names) and (cuts[-1] == 1 or "≥ 1" not in names):
            break
    return Chart(
        title=f"Calibration{subject}",
        caption="The bars are approximate intervals, and certify nothing.",
        legend={"found": "Measured accuracy"} | ({"machine": "Stated confidence"} if len(marks) > len(rows) else {}),
        x_title="Band of confidence",
        x_range=(-0.5, len(rows) - 0.5),
        x_ticks=category_ticks(names, most=5),
        y_ticks=ticks([1, *_heights(marks)]),
        marks=marks,
    )


def confusions(certificate: Row) -> list[Confusion]:
    groups = _by_source(certificate, certificate["confusion"])
    return [_confusion(rows, _of(groups, source)) for source, rows in groups.items()]


def _confusion(cells: list[Row], subject: str) -> Confusion:
    uses = Counter[str]()
    for cell in cells:
        uses.update({label: cell["raw_count"] for label in (cell["machine_label"], cell["human_label"]) if label})
    labels, by_machine, rows = (
        sorted(label for label, _ in uses.most_common(MOST_LABELS)),
        grouped(cells, "machine_label"),
        [],
    )
    for machine in (*labels, None):
        if own := {cell["human_label"]: cell for cell in by_machine[machine]}:
            total = sum(cell["weighted_count"] for cell in own.values())
            found = {label: (cell["raw_count"], cell["weighted_count"] / total) for label, cell in own.items()}
            rows.append((machine or "(no label)", [found.get(label, (0, 0.0)) for label in labels]))
    cut = f" These are the {len(labels)} commonest of {len(uses):,} labels." if len(uses) > len(labels) else ""
    caption = f"Shares of each row, weighted for the sampling design (sampled items).{cut}"
    return Confusion(f"Confusion{subject}", labels, rows, caption)


def _by_source(certificate: Row, rows: Iterable[Row]) -> dict[str, list[Row]]:
    """In the order of a cascade's tiers."""
    tiers = {rule["source"]: rule["tier"] for rule in certificate.get("rules", [])}
    return grouped(sorted(rows, key=lambda row: tiers.get(row["source"], 0)), "source")


def _heights(marks: list[Mark]) -> list[float]:
    return [height for mark in marks for height in (mark.y, *(mark.interval or ()))]


def _of(groups: dict[str, list[Row]], source: str, label: str | None = None) -> str:
    """The end of a title, where a plot is one of several."""
    return f": {source}" + (f", {label}" if label else "") if len(groups) > 1 or label else ""
