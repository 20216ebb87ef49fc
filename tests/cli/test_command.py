"""Starting, failing, reporting and simulating."""

import json
import subprocess
import sys
from unittest import mock

import pytest
from cli.support import invoke, run, write_csv
from harness import synthetic

from labelcert.cli.main import main
from labelcert.cli.status import exit_code, tasks_to_answer


def test_help_loads_neither_dbt_nor_scipy():
    script = (
        "import sys; from labelcert.cli.main import main\n"
        "for name in (None, *main.commands): main([name, '--help'][not name:], standalone_mode=False)\n"
        "assert not {'dbt', 'scipy', 'numpy', 'duckdb'} & set(sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.count("Usage:") == len(main.commands) + 1


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["status"], "labelcert init FILE"),
        (["init"], "labelcert init predictions.csv"),
        (["init", "missing.csv"], "check the path"),
        (["import", "missing.csv"], "check the path"),
    ],
)
def test_an_error_says_what_to_do(tmp_path, monkeypatch, arguments, hint):
    monkeypatch.chdir(tmp_path)
    assert hint in invoke(*arguments, code=1).stderr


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


def test_a_dry_run_takes_no_lock(built, tmp_path):
    sheet = write_csv(tmp_path / "answers.csv", [["item_id", "label"], ["i1", "positive"]])
    with mock.patch("dbt_labelcert.lock.hold", return_value=False) as hold:
        run(built, "import", sheet, "--blind", "--annotator", "ann", "--dry-run")
        assert not hold.called
        run(built, "import", sheet, "--blind", "--annotator", "ann")
        assert hold.called


def test_a_certificate_replaces_no_sheet_and_says_what_it_has_not_read(built, tmp_path):
    sheet = write_csv(tmp_path / "queue.csv", [["item_id", "label"], ["i1", "positive"]])
    assert "end --output in .html" in run(built, "certificate", "--output", sheet, code=1)
    run(built, "import", sheet, "--blind", "--annotator", "ann")
    page = tmp_path / "new" / "certificate.html"
    assert "leaves out 1 new answer" in run(built, "certificate", "--output", page, code=3)
    assert "0 of 1 met" in page.read_text(encoding="utf-8")


def test_a_certificate_is_not_mixed_with_the_decisions_of_an_unfinished_build(built):
    update = f"update {built.warehouse.schema}.labelcert_int_decisions set labels_used = labels_used"
    built.warehouse.execute(f"{update} + 1")
    try:
        assert "the last build stopped before it recorded" in run(built, "certificate", code=1)
    finally:
        built.warehouse.execute(f"{update} - 1")


@pytest.mark.parametrize(
    ("statuses", "code"), [("met met", 0), ("met insufficient", 3), ("insufficient stale", 4), ("violated", 4), ("", 3)]
)
def test_exit_codes(statuses, code):
    assert exit_code([{"status": status} for status in statuses.split()]) == code


@pytest.mark.parametrize(
    ("statuses", "tasks"),
    [
        ({"own": "insufficient", "outside": "insufficient"}, {"own"}),
        ({"own": "met", "outside": "insufficient"}, set()),
        ({"own": "stale", "outside": "met"}, set()),
        ({"own": "met", "outside": "met"}, {"own"}),
    ],
)
def test_people_are_sent_to_the_queue_only_where_it_helps(statuses, tasks):
    certificates = [{"contract_id": name, "task": name, "status": status} for name, status in statuses.items()]
    plan = [{"contract_id": name, "is_external": name == "outside"} for name in statuses]
    assert tasks_to_answer(certificates, plan) == tasks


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
    assert "remove `sample: external`" in simulate("{kind: ppi, sample: external}", code=1).stderr
    assert "write it like" in simulate("{kind", code=1).stderr
    assert "did you mean 'error'" in simulate("{kind: selective_risk, eror: 0.1}", code=1).stderr
