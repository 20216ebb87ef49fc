"""Starting, failing, reporting and simulating."""

import json
import subprocess
import sys

import pytest
from cli.support import invoke, run, write_csv
from harness import synthetic

from labelcert.cli.certificate import charts, plots, wording
from labelcert.cli.main import main
from labelcert.cli.status import exit_code
from labelcert.engine.rules import KEEP_ALL


def test_help_loads_neither_dbt_nor_scipy():
    script = (
        "import sys; from labelcert.cli.main import main\n"
        "for name in (None, *main.commands): main([name, '--help'][not name:], standalone_mode=False)\n"
        "assert not {'dbt', 'scipy', 'numpy', 'duckdb'} & set(sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.count("Usage:") == len(main.commands) + 1


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        (["status"], "labelcert init FILE"),
        (["init"], "labelcert init predictions.csv"),
        (["init", "missing.csv"], "check the path"),
        (["import", "missing.csv"], "check the path"),
    ],
)
def test_an_error_says_what_to_do(tmp_path, monkeypatch, arguments, cure):
    monkeypatch.chdir(tmp_path)
    assert cure in invoke(*arguments, code=1).stderr


def test_an_unmet_contract_is_reported_as_such(built):
    status = run(built, "status", code=3)
    assert "insufficient" in status and "about 24" in status and "to have 12 items answered" in status
    assert "Nothing is certified." in run(built, "certificate", code=3)
    assert "did you mean 'rates'" in run(built, "status", "--contract", "rate", code=1)


def test_what_only_reads_works_beside_a_reader_of_the_file(built, tmp_path):
    if built.warehouse.name != "duckdb":
        pytest.skip("only DuckDB locks a file")
    hold = "import duckdb, sys; held = duckdb.connect(sys.argv[1], read_only=True); print('open'); sys.stdin.read()"
    command = [sys.executable, "-u", "-c", hold, built.warehouse.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
        assert reader.stdout.readline().strip() == b"open"
        assert "insufficient" in run(built, "status", code=3)
        assert "Nothing is certified" in run(built, "certificate", code=3)
        assert "Wrote 12 items" in run(built, "export", tmp_path / "queue.csv")
        sheet = write_csv(tmp_path / "answers.csv", [["item_id", "label"], ["i1", "positive"]])
        assert "Would add 1" in run(built, "import", sheet, "--blind", "--annotator", "ann", "--dry-run")


def test_a_certificate_replaces_no_sheet_and_says_what_it_has_not_read(built, tmp_path):
    sheet = write_csv(tmp_path / "queue.csv", [["item_id", "label"], ["i1", "positive"]])
    assert "end --output in .html" in run(built, "certificate", "--output", sheet, code=1)
    run(built, "import", sheet, "--blind", "--annotator", "ann")
    page = tmp_path / "new" / "certificate.html"
    assert "leaves out 1 new answer" in run(built, "certificate", "--output", page, code=3)
    assert "0 of 1 met" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("statuses", "code"), [("met met", 0), ("met insufficient", 3), ("insufficient stale", 4), ("violated", 4), ("", 3)]
)
def test_exit_codes(statuses, code):
    assert exit_code([{"status": status} for status in statuses.split()]) == code


def test_rates_of_several_periods_are_plotted_over_time():
    rate = {"segment": "all", "label": "pos", "machine_rate": 0.5, "lower_bound": 0.2006, "upper_bound": 0.4994}
    rows = [rate | {"period": period, "estimate": estimate} for period, estimate in (("01", 0.25), ("02", 0.45))]
    (chart,) = plots.rate_charts({"confidence": 0.9, "prevalence": rows})
    assert chart.x_ticks == [(0, "01"), (1, "02")]
    assert [(mark.x, mark.y) for mark in chart.marks] == [(0, 0.25), (0, 0.5), (1, 0.45), (1, 0.5)]
    assert (chart.y(0.2), chart.y(0.5)) == (charts.BOTTOM, charts.TOP)
    assert wording.interval(rate, ".1%") == "20.0% to 50.0%"


def test_a_cascade_is_drawn_and_worded_by_the_rules_in_force():
    tiers = [("small", "s1", 0.9), ("large", "l2", KEEP_ALL)]
    rules = [
        {"tier": tier, "source": source, "model_version": version, "prompt_version": "", "label": "a", "threshold": cut}
        for tier, (source, version, cut) in enumerate(tiers, start=1)
    ]
    tested = {"label": None, "n": 100, "errors": 2, "p_value": 0.01, "certified": True}
    thresholds = [
        tested | {"source": source, "threshold": cut, "coverage": share}
        for source in ("large", "small")
        for cut, share in ((0.9, 0.5), (None, 1))
    ]
    row = {"kind": "selective_risk", "method": "sequential", "status": "met", "statement": "So.", "task": "default",
           "period": "all", "error": 0.1, "confidence": 0.9, "look": 2, "level": 0.0152, "labels_used": 200,
           "items_in_frame": 1000, "items_outside_frame": 7, "is_external": False, "rules": rules,
           "thresholds": thresholds, "reuse_sample": True, "annotators_left_out": 2}  # fmt: skip
    assert [chart.x_rules for chart in plots.error_charts(row)] == [[(0.5, "certified from 0.9")], [(1, "certified")]]
    for part in (
        "small (model version s1), then large (model version l2)",
        "look 2, tested at level 0.0152",
        "The 7 items",
        "sample was reused",
        "answers of 2 annotators",
    ):
        assert part in wording.methods(row)


@pytest.mark.parametrize("values", [[0], [1], [0.999, 1], [0, 0.12], [1.2, 4.7], [-3, -3]])
def test_an_axis_spans_its_values(values):
    ticks = [value for value, _ in charts.ticks(values)]
    assert ticks[0] <= min(values) + 1e-9 and max(values) - 1e-9 <= ticks[-1] and 2 <= len(ticks) <= 7


def test_simulate(tmp_path):
    data = synthetic.labelled(2_000)
    predictions = [["Item ID", "Label", "Confidence"], *zip(data.item_id, data.machine, data.confidence, strict=True)]
    files = [
        *("--predictions", write_csv(tmp_path / "p.csv", predictions, delimiter=";")),
        *("--human-labels", write_csv(tmp_path / "h.csv", [["item_id", "label"], *synthetic.truth_of(data).items()])),
    ]

    def simulate(contract, *options, code=0):
        return invoke("simulate", *files, "--contract", contract, "--budget", 200, "--runs", 3, *options, code=code)

    result = simulate("{kind: selective_risk, error: 0.2}", "--json", "--queue-size", 100)
    risk = json.loads(result.stdout)
    assert risk["mean_coverage"] > 0.5 and risk["false_certificate_rate"] == 0 and 0 < risk["mean_labels"] <= 200
    assert "3/3" in result.stderr
    rates = json.loads(simulate("kind: ppi", "--json").stdout)["labels"]
    assert rates["pos"]["truth"] == pytest.approx((data.truth == "pos").mean())
    assert f"{rates['pos']['mean_width']:.4f}" in simulate("kind: ppi").stdout
    assert json.loads(simulate("kind: ppi", "--json", "--seed", "other").stdout)["labels"] != rates
    assert "write it like" in simulate("{kind", code=1).stderr
    assert "did you mean 'error'" in simulate("{kind: selective_risk, eror: 0.1}", code=1).stderr
