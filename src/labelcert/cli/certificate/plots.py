"""What the page plots for one certificate."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from labelcert.cli.certificate import wording
from labelcert.cli.certificate.charts import Chart, Mark
from labelcert.cli.certificate.plain import has_window
from labelcert.cli.certificate.ranking import cut_note, foremost, machine_rates, ranked
from labelcert.cli.certificate.tables import figures, weighted
from labelcert.cli.report import Row
from labelcert.cli.rows import grouped
from labelcert.vocabulary import label_key
from labelcert.words import counted, percent, rounded_percent

MAX_PANELS = 6
MAX_LABELS = 10
OTHER = "(other)"


class ConfusionCell(NamedTuple):
    items: int
    share: float
    """Of its row, weighted for the sampling design."""

    @property
    def percent(self) -> str:
        return rounded_percent(self.share, digits=0)


@dataclass(frozen=True)
class ConfusionTable:
    title: str
    labels: list[str]
    rows: list[tuple[str, list[ConfusionCell]]]
    """For each machine label, a cell for each of `labels`."""
    caption: str


def error_charts(certificate: Row) -> list[Chart]:
    """Error against coverage: one chart for each tier, or under `per_class` for each of the largest labels."""
    tiers, charts = _by_source(certificate, certificate.get("thresholds", [])), []
    for source, own in tiers.items():
        by_label = grouped(own, "label")
        labels = ranked(by_label, (), certificate["machine_labels"].get(source, {}))[:MAX_PANELS]
        note = cut_note(len(labels), len(by_label), ())
        for label in labels:
            if rows := [row for row in by_label[label] if row["n"]]:
                charts.append(_error_chart(certificate, rows, _of(tiers, source, label), note))
    return charts


def _error_chart(certificate: Row, rows: list[Row], subject: str, note: str) -> Chart:
    """It shows what the sample found, and not which tests passed: a threshold within the kept ones need not."""
    is_of_all = certificate["method"] == "dataset"
    marks = [
        Mark(
            row["coverage"],
            row["errors"] / row["n"] * (row["coverage"] if is_of_all else 1),
            "found",
            f"The surest {rounded_percent(row['coverage'])}: {row['errors']:,} wrong of {row['n']:,} sampled",
        )
        for row in rows
    ]
    # The rules in force, not the last row that passed: a cascade's earlier tiers keep the thresholds that they froze.
    in_force = [
        _lowest_kept(rule)
        for rule in certificate["rules"]
        if (rule["keeps_all"] or rule["threshold"] is not None)
        and rows[0]["source"] in (rule["source"], wording.subject(rule))
        and rows[0]["label"] in (None, rule["label"])
    ]
    passed = [row for row in rows if in_force and _lowest_kept(row) >= min(in_force)]
    passed = [row for row in passed if row["certified"] or not is_of_all]  # a tie that is split has two rows
    room = " The kept items stop short of the target, since a sample may have been lucky." * (
        bool(passed) and passed[-1]["coverage"] < rows[-1]["coverage"]
    )
    return Chart(
        title=f"Wrong labels by how many are kept{subject}",
        caption=(
            "Each dot shows how often the sample's machine labels were wrong, if the items up to there were kept"
            f"{', as a share of all items' * is_of_all}.{room} Skips and ties count as wrong.{note}"
        ),
        legend={"found": "Wrong in the sample"},
        x_title="Share of items, the machine's surest first",
        y_includes=(0, min(1, 1.3 * certificate["error"])),
        marks=marks,
        y_rules=[(certificate["error"], f"at most {percent(certificate['error'])} allowed")],
        x_rules=[(row["coverage"], "kept") for row in passed[-1:]],
    )


def _lowest_kept(row: Row) -> float:
    return -math.inf if row["threshold"] is None else float(row["threshold"])


def rate_charts(certificate: Row) -> list[Chart]:
    """The foremost labels over time, where there are several periods."""
    rates = [row for row in certificate.get("prevalence", []) if row["segment"] == "all"]
    if all(row["estimate"] is None for row in rates) or len(certificate["periods"]) == 1:
        return []
    by_label, named = grouped(rates, "label"), certificate["named_labels"]
    labels = foremost(by_label, named, machine_rates(certificate), MAX_PANELS) if len(by_label) > 1 else list(by_label)
    # A period has no row for a label that nobody gave in it.
    labelled = {row["period"] for row in rates if row["machine_rate"] is not None}
    absent = {
        period: {"estimate": None, "machine_rate": 0.0 if period in labelled else None}
        for period in certificate["periods"]
    }
    note = cut_note(len(labels), len(by_label), named)
    return [
        _rate_chart(certificate, absent | {row["period"]: row for row in by_label[label]}, label, note)
        for label in labels
    ]


def _rate_chart(certificate: Row, points: dict[str, Row], label: str, note: str) -> Chart:
    marks, gaps = [], []
    for place, (period, row) in enumerate(points.items()):
        shown = figures(row, certificate)
        if row["estimate"] is None:
            gaps.append((float(place), f"{period}: too few answers"))
        else:
            title = f"{period}: {shown.estimate} ({shown.interval})"
            marks.append(Mark(place, row["estimate"], "found", title, (row["lower_bound"], row["upper_bound"])))
        if row["machine_rate"] is not None:
            marks.append(Mark(place, row["machine_rate"], "machine", f"{period}, machine: {shown.machine}"))
    window = " Each point covers its period with the earlier ones of its window." * has_window(certificate)
    subject = "Mean score" if certificate["has_scores"] else f"Share of {label}"
    return Chart(
        title=f"{subject} over time{weighted(certificate)}",
        caption=f"Each bar is a {percent(certificate['confidence'])} range.{window}{note}",
        legend={"found": "People", "machine": "Machine"} | ({"gap": "No result"} if gaps else {}),
        x_title="Period",
        names=list(points),
        max_names=3,
        y_is_share=not certificate["has_scores"],
        marks=marks,
        joined=("found", "machine"),
        gaps=gaps,
    )


def calibration_charts(certificate: Row) -> list[Chart]:
    bands = (row for row in certificate["calibration"] if row["band"] and row["estimate"] is not None)
    groups = _by_source(certificate, bands)
    return [_calibration_chart(rows[::-1], _of(groups, source)) for source, rows in groups.items() if len(rows) > 1]


def _calibration_chart(rows: list[Row], subject: str) -> Chart:
    marks = []
    for place, row in enumerate(rows):
        title = f"{rounded_percent(row['estimate'])} right, from {row['labels_used']:,} answers"
        bounds = None if row["lower_bound"] is None else (row["lower_bound"], row["upper_bound"])
        marks.append(Mark(place + 0.1, row["estimate"], "found", title, bounds))
        if row["stated_probability"] is not None:
            marks.append(
                Mark(
                    place - 0.1,
                    row["stated_probability"],
                    "machine",
                    f"Stated: {rounded_percent(row['stated_probability'])}",
                )
            )
    cuts = [row["lowest_confidence"] for row in rows]
    for digits in range(3, 8):  # as few as tell the bands apart
        names = ["none" if cut is None else f"≥{cut:.{digits}g}" for cut in cuts]
        if len(set(names)) == len(names) and (cuts[-1] == 1 or "≥1" not in names):
            break
    return Chart(
        title=f"Calibration{subject}",
        caption="How often the machine is right, by its confidence. The bars are approximate, and promise nothing.",
        legend={"found": "Measured"} | ({"machine": "Stated"} if len(marks) > len(rows) else {}),
        x_title="Band of confidence",
        names=names,
        max_names=5,
        y_includes=(1,),
        marks=marks,
    )


def confusions(certificate: Row) -> list[ConfusionTable]:
    groups, named = _by_source(certificate, certificate["confusion"]), certificate["named_labels"]
    return [
        _confusion(cells, named, certificate["machine_labels"].get(source, {}), _of(groups, source))
        for source, cells in groups.items()
    ]


def _confusion(cells: list[Row], named: list[str], counts: dict[str, int], subject: str) -> ConfusionTable:
    """Where the labels are too many, those that are cut share one row and one column."""
    given = [label for cell in cells for label in (cell["machine_label"], cell["human_label"]) if label]
    everything = ranked([*given, *counts, *named], named, counts)
    shown = everything if len(everything) <= MAX_LABELS else foremost(everything, named, counts, MAX_LABELS)
    labels = shown + [OTHER] * (len(shown) < len(everything))
    places = {label_key(label): place for place, label in enumerate(shown)} | {None: len(labels)}

    def place(label: str | None) -> int:
        return places.get(label_key(label), len(shown))

    by_machine = grouped(
        (cell | {"row": place(cell["machine_label"]), "column": place(cell["human_label"])} for cell in cells), "row"
    )
    rows = []
    for number, own in sorted(by_machine.items()):
        total, columns = _sum(own, "weighted_count"), grouped(own, "column")
        parts = [columns[column] for column in range(len(labels))]
        shares = [ConfusionCell(int(_sum(part, "raw_count")), _sum(part, "weighted_count") / total) for part in parts]
        rows.append(([*labels, "(no label)"][number], shares))
    note = cut_note(len(shown), len(everything), named)
    caption = (
        "Estimates for all the items, kept or not, which promise nothing. Each row adds up to 100%. In brackets are "
        f"the {counted(int(_sum(cells, 'raw_count')), 'answered item')} behind them, of which a test may use more or "
        f"fewer.{note}"
    )
    return ConfusionTable(f"Where machine and people differ{subject}", labels, rows, caption)


def _sum(cells: list[Row], column: str) -> float:
    return float(sum(cell[column] for cell in cells))


def _by_source(certificate: Row, rows: Iterable[Row]) -> dict[str, list[Row]]:
    """In the order of a cascade's tiers."""
    tiers = {rule["source"]: rule["tier"] for rule in certificate.get("rules", [])}
    return grouped(sorted(rows, key=lambda row: tiers.get(row["source"], 0)), "source")


def _of(groups: dict[str, list[Row]], source: str, label: str | None = None) -> str:
    """The end of a title, where a plot is one of several."""
    return f": {source}" + (f", {label}" if label else "") if len(groups) > 1 or label else ""
