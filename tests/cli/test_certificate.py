"""What a certificate puts forward, draws and says."""

import math
import random
import re
import subprocess
import sys
from itertools import groupby
from typing import ClassVar
from xml.etree import ElementTree

import pytest

from labelcert.cli.certificate import charts, plots, tables, wording
from labelcert.contracts import Contract, parse_contract

RATES = parse_contract({"id": "rates", "kind": "ppi"})
ACCURACY = parse_contract({"id": "accuracy", "kind": "selective_risk", "error": 0.1})
CERTIFICATE = {
    "kind": "ppi", "method": "stratified", "status": "met", "statement": "So.", "task": "default", "period": "all",
    "periods": ["all"], "source": "llm", "model_version": None, "prompt_version": None, "error": None,
    "confidence": 0.9, "look": 1, "level": 0.1, "labels_used": 200, "items_in_frame": 1000, "items_outside_frame": 0,
    "is_external": False, "named_labels": [], "machine_labels": {}, "threshold": None, "items_kept": None,
    "recorded_at": None, "items_known": 0, "first_period": None, "items_in_window": None, "has_scores": False,
    "weight": None,
}  # fmt: skip
COUNTS = {f"topic {letter}": 10 + number for number, letter in enumerate("abcdefghijklmnopqrs")} | {"toxic": 5}
FOREMOST = ["toxic", *(f"topic {letter}" for letter in "srqponmlk")]


def rate(label, machine, estimate, period="all", segment="all"):
    bounds = (None, None) if estimate is None else (estimate / 2, (1 + estimate) / 2)
    numbers = {"machine_rate": machine, "estimate": estimate, "lower_bound": bounds[0], "upper_bound": bounds[1]}
    return {"period": period, "segment": segment, "label": label} | numbers


def over_time(*rates, periods=None):
    periods = periods or [row["period"] for row in rates]
    return CERTIFICATE | {"period": periods[-1], "periods": periods, "prevalence": list(rates)}


def x_ticks(chart):
    (axes,) = charts.figure(chart).axes
    return [(label.get_position()[0], label.get_text()) for label in axes.get_xticklabels()]


def lines(chart, style):
    """The runs of neighbouring points that a line joins."""
    (line,) = charts.figure(chart).findobj(lambda artist: artist.get_gid() == f"{style}-line:")
    runs = groupby(line.get_xydata().tolist(), key=lambda point: math.isnan(point[1]))
    return [list(run) for is_gap, run in runs if not is_gap]


def test_rates_of_several_periods_are_plotted_over_time():
    rates = [rate("pos", 0.5, 0.25, "01"), rate("pos", 0.5, 0.45, "02")]
    rates = [row | {"lower_bound": 0.2006, "upper_bound": 0.4994} for row in rates]
    (chart,) = plots.rate_charts(over_time(*rates))
    assert x_ticks(chart) == [(0, "01"), (1, "02")]
    assert [(mark.x, mark.y) for mark in chart.marks] == [(0, 0.25), (0, 0.5), (1, 0.45), (1, 0.5)]
    assert charts.figure(chart).axes[0].get_ylim() == pytest.approx((0.2, 0.5))
    assert tables.figures(rates[0], CERTIFICATE) == ("50.0%", "25%", "20% to 50%")


def test_a_rate_is_drawn_at_its_own_period():
    (chart,) = plots.rate_charts(over_time(rate("pos", 0.5, 0.4, "w1"), rate("pos", 0.6, None, "w2")))
    assert x_ticks(chart) == [(0, "w1"), (1, "w2")] and chart.gaps == [(1, "w2: too few answers")]
    assert [mark.x for mark in chart.marks if mark.style == "found"] == [0]
    assert tables.results(over_time(rate("pos", 0.5, 0.4, "w1")))[0].title == "Share of items, w1"


@pytest.mark.parametrize(
    ("third", "machine_lines"),
    [
        ([rate("pos", 0.9, None, "w3")], [[0.1, 0.1, 0.9, 0.1]]),
        ([rate("neg", 1.0, 0.9, "w3")], [[0.1, 0.1, 0.0, 0.1]]),
        ([rate("pos", None, None, "w3")], [[0.1, 0.1], [0.1]]),
        ([], [[0.1, 0.1], [0.1]]),
    ],
)
def test_no_line_crosses_a_period_without_a_rate(third, machine_lines):
    first, second, fourth = (rate("pos", 0.1, 0.2, period) for period in ("w1", "w2", "w4"))
    (chart,) = plots.rate_charts(over_time(first, second, *third, fourth, periods=["w1", "w2", "w3", "w4"]))
    assert [[x for x, _ in line] for line in lines(chart, "found")] == [[0, 1], [3]]
    assert [[y for _, y in line] for line in lines(chart, "machine")] == machine_lines
    assert chart.gaps == [(2, "w3: too few answers")]


@pytest.mark.parametrize("seed", range(3))
def test_no_answer_chooses_the_labels_that_come_first(seed):
    rng, total = random.Random(seed), sum(COUNTS.values())
    everyone = COUNTS | {"a label of people's own": 0}
    rates = [
        rate(label, count / total, rng.random(), segment=segment)
        for segment in ("a=1", "all")
        for label, count in everyone.items()
    ]
    cells = [
        {"source": "llm", "machine_label": machine, "human_label": human, "raw_count": count, "weighted_count": count}
        for machine in (*COUNTS, None)
        for human in rng.sample(list(everyone), 4)
        for count in [rng.randrange(1, 50)]
    ]
    row = CERTIFICATE | {"prevalence": rates, "confusion": cells}
    row |= {"named_labels": ["Toxic"], "machine_labels": {"llm": COUNTS}}

    drawn = plots.rate_charts(row | {"periods": ["earlier", "all"]})
    assert [chart.title for chart in drawn] == [f"Share of {label} over time" for label in FOREMOST[:6]]
    assert "6 of 21 labels" in drawn[0].caption
    table = [line.cells for line in tables.results(row)[0].lines]
    assert [cells[:2] for cells in table[:10]] == [["all", label] for label in FOREMOST]
    assert table[20][1] == "a label of people's own"
    (confusion,) = plots.confusions(row)
    assert confusion.labels == [*FOREMOST, "(other)"] and "10 of 21 labels" in confusion.caption
    assert [name for name, _ in confusion.rows] == [*confusion.labels, "(no label)"]
    assert sum(count for _, own in confusion.rows for count, _ in own) == sum(cell["raw_count"] for cell in cells)
    assert [sum(share for _, share in own) for _, own in confusion.rows] == pytest.approx([1] * 12)


def test_a_label_that_only_people_gave_is_in_the_tables_and_in_no_chart():
    cell = {"source": "llm", "machine_label": "pos", "human_label": "mixed", "raw_count": 3, "weighted_count": 9}
    row = CERTIFICATE | {"prevalence": [rate("mixed", 0, 0.7), rate("pos", 1, 0.3)], "confusion": [cell]}
    row["machine_labels"] = {"llm": {"pos": 30}}
    (chart,) = plots.rate_charts(row | {"periods": ["earlier", "all"]})
    assert chart.title == "Share of pos over time" and "1 of 2 labels" in chart.caption
    assert (
        [line.cells[0] for line in tables.results(row)[0].lines] == plots.confusions(row)[0].labels == ["pos", "mixed"]
    )


def test_the_classes_that_get_an_error_chart_are_the_machines_largest():
    tested = {"source": "llm", "n": 9, "errors": 1, "p_value": 0.5, "certified": False, "threshold": 0.9}
    thresholds = [tested | {"label": label, "coverage": 1 / count} for label, count in COUNTS.items()]
    row = CERTIFICATE | {"error": 0.1, "rules": [], "thresholds": thresholds, "machine_labels": {"llm": COUNTS}}
    drawn = plots.error_charts(row)
    assert [chart.title.split(", ")[-1] for chart in drawn] == FOREMOST[1:7] and "6 of 20" in drawn[0].caption


def test_a_cascade_is_drawn_and_worded_by_the_rules_in_force():
    tiers = [("small", "s1", 0.9), ("large", "l2", None)]
    rules = [
        {"tier": tier, "source": source, "model_version": version, "prompt_version": "", "label": "a", "threshold": cut}
        | {"keeps_all": cut is None}
        for tier, (source, version, cut) in enumerate(tiers, start=1)
    ]
    tested = {"label": None, "n": 100, "errors": 2, "p_value": 0.01, "certified": True}
    thresholds = [
        tested | {"source": source, "threshold": cut, "coverage": share}
        for source in ("large", "small")
        for cut, share in ((0.9, 0.5), (None, 1))
    ]
    row = CERTIFICATE | {"kind": "selective_risk", "method": "sequential", "error": 0.1, "look": 2, "level": 0.0152}
    row |= {"items_outside_frame": 7, "rules": rules, "thresholds": thresholds}
    assert [chart.x_rules for chart in plots.error_charts(row)] == [[(0.5, "kept")], [(1, "kept")]]
    assert [line.cells for line in tables.results(row)[0].lines] == [
        ["small (model s1)", "any", "from 0.9"],
        ["large (model l2)", "any", "all kept"],
    ]
    for part in (
        "small (model s1), then large (model l2)",
        "look 2, tested at level 0.0152",
        "The 7 items",
    ):
        assert part in wording.methods(row, ACCURACY.changed(source=("small", "large")))
    assert "(model s1) and large" in wording.methods(row, ACCURACY), "versions, not tiers"


def test_only_a_stratified_sample_is_called_one():
    assert "stratified" in wording.methods(CERTIFICATE, RATES)
    assert "stratified" not in wording.methods(CERTIFICATE, RATES.changed(design="uniform"))
    row, external = CERTIFICATE | {"method": "external"}, RATES.changed(sample="external")
    said = f"{wording.methods(row, external)} {wording.facts(row, external)}"
    assert "a sample of 200 items" in said and "stratified" not in said and "random" not in said


@pytest.mark.parametrize(
    ("contract", "sampled", "use"), [(RATES, "", "counted in full"), (ACCURACY, "200 ", "were left out of the test")]
)
def test_answers_that_predate_the_sample_are_not_called_sampled(contract, sampled, use):
    row = CERTIFICATE | {"items_known": 30}
    assert f"random sample of {sampled}items" in wording.methods(row, contract)
    assert f"on 30 other items, {use}" in wording.methods(row, contract)
    assert ["Answered before the sample", "30"] in wording.facts(row, contract)
    assert "predated" not in wording.methods(row | {"items_known": None}, contract)


def test_the_alt_test_claims_no_confidence():
    assert ["Confidence", "90%"] in wording.facts(CERTIFICATE, RATES)
    assert "Confidence" not in dict(wording.facts(CERTIFICATE, parse_contract({"id": "a", "kind": "alt_test"})))


def test_a_new_kind_brings_its_own_words():
    class Fifth(Contract):
        tables: ClassVar = {"gaps": lambda test: []}

        def evaluate(self, evidence, parameters): ...

        def measures(self, played):
            return {}

        def method_in_words(self):
            return "The gap was measured."

        def facts(self, rows):
            return [("Gap", row["gap"]) for row in rows["gaps"]]

    contract, row = Fifth(id="fifth", kind="fifth"), CERTIFICATE | {"kind": "fifth", "gaps": [{"gap": "small"}]}
    assert ["Gap", "small"] in wording.facts(row, contract)
    assert "The gap was measured. This was look 1" in wording.methods(row, contract)


@pytest.mark.parametrize("values", [[0], [1], [0.999, 1], [0, 0.12], [1.2, 4.7], [-3, -3]])
def test_an_axis_spans_its_values(values):
    marks = [charts.Mark(0, value, "found", "") for value in values]
    ticks = charts.figure(charts.Chart("", "", {"found": "Found"}, "", marks, ["a"])).axes[0].get_yticks()
    assert min(values) < 0 or ticks[0] >= 0
    assert max(values) > 1 or ticks[-1] <= 1 + 1e-9
    assert ticks[0] <= min(values) + 1e-9 and max(values) - 1e-9 <= ticks[-1] and 2 <= len(ticks) <= 7


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_period_is_drawn_as_text():
    labels = ["$a^$ b", "<b>&</b>", "日本語", "हिन्दी", "a\x01\nb", "a name that is much too long to fit, number 7"]
    shown = []
    for periods in (labels[:3], labels[3:]):
        (chart,) = plots.rate_charts(over_time(*(rate("pos", 0.1, 0.2, period) for period in periods)))
        shown += [name for _, name in x_ticks(chart)]
        assert "<b>" not in charts.as_svg(chart, 0)
    assert shown == [*labels[:4], "a  b", "a name that\n…\nfit, number 7"]


def test_charts_are_repeatable_and_share_no_id():
    (chart,) = plots.rate_charts(over_time(rate("pos", 0.5, 0.4, "w1"), rate("pos", 0.6, None, "w2")))
    first, second = (charts.as_svg(chart, number) for number in (0, 1))
    ids = re.findall(r' id="(.*?)"', first + second)
    assert len(ids) == len(set(ids)) and set(re.findall(r'(?:href="|url\()#(\w+)', first + second)) <= set(ids)
    assert first == charts.as_svg(chart, 0) and "http" not in first and "<style" not in first
    assert [title.text for title in ElementTree.fromstring(first).iter("title")] == [
        "w2: too few answers",
        "w1: 40% (20% to 70%)",
        "w1, machine: 50.0%",
        "w2, machine: 60.0%",
    ]


def test_matplotlib_is_imported_only_for_a_page():
    script = "import sys, labelcert.cli.certificate.command; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
