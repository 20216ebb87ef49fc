"""Bundles of each kind of contract, and of data that has moved."""

import json

import numpy as np
import pytest
from cli.bundles.support import altered, contents
from cli.support import invoke
from harness import synthetic
from harness.copied import Copied
from harness.kinds import every_kind
from harness.moving import Stream, renamed
from harness.synthetic import ACCURACY, RATES

from labelcert import InputError


def statements(bundle):
    return [row["statement"] for row in json.loads(invoke("verify", bundle, "--json").stdout)["certificates"]]


@pytest.mark.slow
def test_every_kind_is_recomputed(tmp_path):
    copied = Copied(every_kind())
    stated = [row["statement"] for row in copied.data()["certificates"]]
    assert statements(copied.bundle(tmp_path / "all.zip")) == stated and stated.count(None) == 1

    older = copied.bundle(tmp_path / "older.zip", contract_id="daily", period="2")
    assert statements(older)[0].count("from 1 to 2") == 1
    assert {row["item_id"][0] for row in contents(older, tmp_path)["items"]} == {"1", "2"}

    staged = copied.bundle(tmp_path / "staged.zip", contract_id="staged")
    reweighed = altered(staged, tmp_path, table="items", sql="update t set weight = 2 * weight where weight > 0")
    assert "are not the first stage's sample" in " ".join(invoke("verify", reweighed, code=4).output.split())


@pytest.mark.slow
def test_late_rows_reviews_and_a_comparisons_answers_change_no_result(tmp_path):
    data, rival = synthetic.labelled(1500), synthetic.labelled(1500, seed=4, error=lambda confidence: 0.3)
    contracts = [ACCURACY | {"source": "llm"}, {"id": "which", "kind": "compare", "source": ["llm", "rival"]}]
    stream = Stream(contracts, np.random.default_rng(0), budget=500)
    stream.add_together([(rival, {"source": "rival"}), (data, {})]).play()
    reviews = synthetic.answers(data, data.item_id[:200], annotator_id="synthetic reviewer", is_blind=False)
    stream.study.add_answers(reviews)
    stream.add(renamed(data.take(slice(300)), "late"))
    certificate = stream.certificate(contract_id="accuracy")
    assert certificate["items_outside_frame"] == 300
    bundle = Copied(stream.study).bundle(tmp_path / "late.zip", contract_id="accuracy")
    assert statements(bundle) == [certificate["statement"]] and len(contents(bundle, tmp_path)["items"]) == 1500


@pytest.mark.slow
def test_what_was_written_in_place_of_a_label_stays_out(tmp_path):
    data, contract = synthetic.labelled(40), RATES | {"source": "llm", "helpers": ["helper"]}
    stream = Stream([contract], np.random.default_rng(0), tasks={"default": {"labels": ["pos", "neg"]}}, queue_size=40)
    said = np.array(["The secret review, which I quote here in full, is friendly"] * 5 + [*data.machine[5:]])
    wordy = synthetic.Labelled(data.item_id, said, data.confidence, data.truth)
    stream.add_together([(wordy, {}), (wordy, {"source": "helper"})]).play()
    remarks = [{"item_id": "i7", "label": "a secret remark", "annotator_id": "other", "is_blind": True}]
    stream.study.add_answers(remarks)
    assert "The secret review" in stream.certificate()["reason"] and "secret remark" in stream.certificate()["reason"]
    bundle = Copied(stream.study).bundle(tmp_path / "rates.zip")
    assert "secret" not in repr(contents(bundle, tmp_path)) and statements(bundle)[0]


@pytest.mark.slow
def test_another_contracts_items_stay_out(tmp_path):
    own, other = (renamed(synthetic.labelled(300), name) for name in ("own", "secret"))
    contracts = [RATES | {"id": name, "source": name, "sample_size": 40} for name in "ab"]
    stream = Stream(contracts, np.random.default_rng(0))
    stream.add_together([(own, {"source": "a"}), (other, {"source": "b"})]).play()
    bundle = Copied(stream.study).bundle(tmp_path / "a.zip", contract_id="a")
    rows = contents(bundle, tmp_path)
    assert "secret" not in repr(rows) and statements(bundle)[0]
    assert [row["label"] for row in rows["answers"] if row["item_id"].startswith("another")] == ["(withheld)"] * 40


def test_a_bundle_that_would_not_verify_is_not_written(stream, tmp_path):
    copied = Copied(stream.study)
    copied.database.execute(f"delete from {copied.table('ledger_looks')} where look = 1")
    with pytest.raises(InputError, match=r"no bundle was written.*Look 1 of"):
        copied.bundle(tmp_path / "week.zip")
    assert not list(tmp_path.iterdir())
