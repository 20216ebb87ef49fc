"""The Python API, as docs/python.md describes it."""

import contextlib
import io
import re
import subprocess
import sys
from pathlib import Path

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from harness import synthetic
from harness.synthetic import ACCURACY, RATES
from scipy import stats

from labelcert import InputError, Study, certify, estimate_rates
from labelcert.memory.results import table_names

ROOT = Path(__file__).parents[3]
DATA = synthetic.labelled(2000)
PREDICTIONS = synthetic.predictions(DATA)
LIBRARIES = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.Table.from_pylist}


def answers(item_ids, **columns):
    return synthetic.answers(DATA, item_ids, annotator_id="a", is_blind=True, **columns)


def rows(table):
    """With None for a missing value, and without the time of the build."""
    table = table if isinstance(table, list) else nw.from_native(table).rows(named=True)
    return [{k: None if pd.isna(v) else v for k, v in row.items() if k != "recorded_at"} for row in table]


def played(make=list):
    study = Study(make(PREDICTIONS), [ACCURACY, RATES], queue_size=200)
    while queue := rows(study.table("queue")):
        study.add_answers(make(answers([row["item_id"] for row in queue])))
    return study


@pytest.mark.parametrize("library", LIBRARIES)
def test_every_table_comes_back_in_the_library_of_the_predictions(library):
    study, plain = played(LIBRARIES[library]), played()
    for name in table_names():
        assert type(study.table(name)) is type(LIBRARIES[library](PREDICTIONS))
        assert rows(study.table(name)) == rows(plain.table(name)), name
    assert {row["status"] for row in plain.table("certificates")} == {"met"}


def test_it_has_every_documented_table():
    documented = re.findall(r"^\| `labelcert_(\w+)`", (ROOT / "docs/tables.md").read_text(), re.MULTILINE)
    assert sorted(documented) == table_names()
    with pytest.raises(InputError, match="did you mean 'queue'"):
        played().table("queu")


def test_pandas_habits_change_nothing():
    plain = pd.DataFrame(PREDICTIONS).assign(item_id=range(2000))
    odd = plain.sample(frac=1, random_state=0).astype({"item_id": float, "label": "category", "source": "string"})
    one, other = (Study(table, [ACCURACY]).table("queue") for table in (plain, odd.rename(columns=str.upper)))
    assert one.equals(other) and len(one) == 67


def test_values_of_numpy_and_pandas_read_as_plain_ones():
    rows = [
        {"item_id": np.float32(n), "source": "m", "label": pd.NA if n % 9 == 0 else np.int64(n % 2), "period": day}
        for n, day in enumerate(pd.date_range("2026-01-01", periods=3).repeat(40))
    ]
    table = pd.DataFrame({"item_id": range(120), "big": pd.array([2**60 + 1, None] * 60, "Int64")})
    contract = RATES | {"since": np.datetime64("2026-01-02", "ns")}
    study = Study(pd.DataFrame(rows), [contract], table, queue_columns=["big"], closed_before=rows[40]["period"])
    queue = study.table("queue")
    assert set(queue.period) == {"2026-01-02"} and set(queue.big) == {2**60 + 1, None}
    assert set(queue.item_id) == {row["item_id"] for row in Study(rows[40:], [contract]).table("queue")}


def test_answers_whose_ids_match_nothing_are_named():
    sample = answers(DATA.item_id[:400])
    sample[7]["item_id"] += " "
    with pytest.raises(InputError, match="lack 1 answered item, such as 'i7 '"):
        estimate_rates(PREDICTIONS, sample)
    with pytest.warns(match="lack 1 answered item, such as 'i7 '"):
        Study(PREDICTIONS, [RATES]).add_answers(sample)


def test_later_changes_to_the_users_table_do_not_reach_the_study():
    table = pd.DataFrame(PREDICTIONS).assign(text="as it was")
    study = Study(table, [ACCURACY], items=table, queue_columns=["text"])
    labels = study.table("labels")
    table.loc[:, ["confidence", "text"]] = 0.0, "changed"
    study.update(budget=300)
    assert set(study.table("queue").text) == {"as it was"} and study.table("labels").equals(labels)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda study: study.add_answers([{"item_id": "i1", "annotator_id": "a", "label": "pos"}]), "is_blind"),
        (lambda study: study.add_answers([*answers(["i1"]), *answers(["i1"], label="other")]), "two answers by"),
        (lambda study: study.add_answers(answers(["i1"], labeled_at="noon")), "'noon'"),
        (lambda study: study.add_predictions([PREDICTIONS[0] | {"item_id": None}]), "item_id"),
        (lambda study: study.add_predictions(pl.DataFrame(PREDICTIONS).lazy()), "collect a lazy frame"),
        (lambda study: study.add_predictions([PREDICTIONS[0] | {"Label": "neg"}]), "2 columns that read as 'label'"),
        (lambda study: study.add_predictions(pd.DataFrame(PREDICTIONS).iloc[:, [0, 1, 2, 2]]), "repeats a column"),
        (lambda study: study.add_predictions([PREDICTIONS[0] | {"item_id": 1.2345e17}]), "a float has rounded"),
        (lambda study: study.add_answers(answers(["i1"])[0]), "or a list of dicts"),
        (lambda study: study.update(buget=3), "did you mean 'budget'"),
        (lambda study: study.update(contracts=[ACCURACY | {"error": 10}]), "error is 10; give a share"),
    ],
)
def test_a_refusal_leaves_the_study_as_it_was(change, message):
    study = Study(PREDICTIONS, [ACCURACY], tasks={"default": {"labels": ["pos", "neg", "other"]}})
    queue = study.table("queue")
    with pytest.raises(InputError, match=message):
        change(study)
    study.update()
    assert study.table("queue") == queue and not study.table("excluded_answers")


def test_a_notebook_shows_the_findings_with_users_text_as_text():
    study = Study(PREDICTIONS, [ACCURACY | {"id": "<b>"}])
    assert "&lt;b&gt;" in study._repr_html_() and "<b>" not in study._repr_html_()
    assert repr(study).startswith("Study with 67 items in the queue\n<b> (all): insufficient.")


def test_it_imports_neither_dbt_nor_a_warehouse():
    program = (
        "import sys, labelcert\n"
        "rows = [{'item_id': n, 'label': 'a', 'is_blind': True} for n in range(99)]\n"
        "assert labelcert.estimate_rates(rows, rows[:50])\n"
        "assert not {name.split('.')[0] for name in sys.modules} & {'dbt', 'dbt_common', 'duckdb', 'pandas'}"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_examples_in_the_docs_print_what_they_say(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, printed = (ROOT / "docs/python.md").read_text(), io.StringIO()
    code, shown = ("".join(re.findall(rf"```{kind}\n(.*?)```", page, re.DOTALL)) for kind in ("python", "text"))
    with contextlib.redirect_stdout(printed):
        exec(code, {})
    assert printed.getvalue().split() == shown.split()


def test_one_call_intervals_cover_the_true_rate():
    rng, truth, misses = np.random.default_rng(0), np.mean(DATA.truth == "pos"), 0
    machine = pd.DataFrame(PREDICTIONS).drop(columns="source")
    for _ in range(100):
        sample = synthetic.answers(DATA, rng.choice(DATA.item_id, 100, replace=False), is_blind=True)
        rate = estimate_rates(machine, sample).set_index("label").loc["pos"]
        misses += not rate.lower_bound <= truth <= rate.upper_bound
        assert rate.labels_used == 100 and rate.upper_bound - rate.lower_bound < 0.2
    assert stats.binomtest(misses, 100, 0.1, alternative="greater").pvalue > 0.05


def test_one_call_certifies_a_good_model_and_says_why_not_for_a_strict_target():
    sample = answers(DATA.item_id[:400])
    (certificate,) = certify(PREDICTIONS, sample, error=0.15)
    assert certificate["status"] == "met" and "drawn elsewhere" in certificate["statement"]
    with pytest.warns(match="period all is insufficient. Load more answers.*use a Study"):
        assert {row["decision"] for row in certify(PREDICTIONS, sample, 0.001, table="labels")} == {"human", "review"}
