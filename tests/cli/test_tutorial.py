import json
import sys
from pathlib import Path

import duckdb
import pytest
from cli.support import invoke
from cli.tutorial import run_tutorial


@pytest.mark.slow
def test_the_tutorial_ends_in_a_certificate(tmp_path, monkeypatch):
    printed = run_tutorial(tmp_path, Path(sys.executable).parent)
    assert "Annotators will see: item_id, text." in printed and "2 of 2 contracts met" in printed

    with duckdb.connect(tmp_path / "warehouse.duckdb") as connection:
        assert connection.execute("select min(item_id), count(*) from labelcert_labels").fetchone() == ("00000", 20_000)
        statement, threshold = connection.execute(
            "select statement, threshold from labelcert_certificates order by 2"
        ).fetchone()
    assert "look 1, tested at level 0.0608" in printed and printed.endswith(f"{statement}\n")
    page = (tmp_path / "certificate.html").read_text()
    for part in (statement, f"<dd>{threshold}</dd>", "People would say", "Where machine and people", "Calibration"):
        assert part in page

    monkeypatch.chdir(tmp_path)
    accuracy, rates = json.loads(invoke("certificate", "--json").stdout)["certificates"]
    assert (accuracy["model_version"], accuracy["prompt_version"], accuracy["look"]) == ("m1", "v3", 1)
    assert min(row["threshold"] for row in accuracy["thresholds"] if row["certified"]) == threshold
    assert [row["label"] for row in rates["prevalence"]] == ["negative", "neutral", "positive"]
