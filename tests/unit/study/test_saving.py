"""A saved study is a stored format: every later release must open it whole."""

import json
from pathlib import Path

import numpy as np
import pytest
from harness import synthetic
from harness.synthetic import ACCURACY, RATES

from labelcert import InputError, Study
from labelcert.memory.results import table_names

FORMAT_1 = Path(__file__).with_name("format_1.labelcert")
"""`mid_loop()`, as the first release with `Study` saved it. Never write it again."""
STRONG = synthetic.labelled(400, error=lambda confidence: 0.01, seed=1)
CHEAP = synthetic.labelled(400, error=lambda c: np.where(c > 0.85, 0, 0.7), seed=2, truth=STRONG.truth)
CASCADE = ACCURACY | {"source": ["cheap", "strong"], "error": 0.3}
BY_HALF = RATES | {"source": "cheap", "segment_by": "half", "weight": "views", "sample_size": 40}


def answer(study):
    asked = [row["item_id"] for row in study.table("queue")]
    study.add_answers(synthetic.answers(STRONG, asked, annotator_id="a", is_blind=True, labeled_at="2026-01-05 10:00"))


def mid_loop():
    """A cascade with a closed tier, a second look at a rate, and an open queue."""
    rows = synthetic.predictions(CHEAP, source="cheap") + synthetic.predictions(STRONG, source="strong")
    items = [{"item_id": item, "half": number % 2, "views": number % 7} for number, item in enumerate(STRONG.item_id)]
    study = Study(rows, [CASCADE, BY_HALF], items, budget=200, queue_size=200, gold=[{"item_id": "i1", "label": "pos"}])
    while not study.table("escalations"):
        answer(study)
    study.update(contracts=[CASCADE, BY_HALF | {"sample_size": 60}])
    return study


def test_a_study_opens_with_the_same_tables_and_goes_on_alike(tmp_path):
    study = mid_loop()
    study.save(tmp_path / "study")
    opened = Study.open(tmp_path / "study")
    assert all(opened.table(name) == study.table(name) for name in table_names()) and study.table("queue")
    for each in (study, opened):
        answer(each)
    assert opened.table("labels") == study.table("labels") and opened.table("prevalence") == study.table("prevalence")


def test_saving_gives_no_look_back(tmp_path):
    study = Study(synthetic.predictions(STRONG), [ACCURACY])
    answer(study)
    study.save(tmp_path / "study")
    opened = Study.open(tmp_path / "study")
    opened.update(contracts=[ACCURACY | {"error": 0.2}])
    assert opened.table("certificates")[0]["look"] == 2
    opened.save(tmp_path / "study")
    with pytest.raises(InputError, match="looks that this one lacks"):
        study.save(tmp_path / "study")
    assert Study.open(tmp_path / "study").table("certificates")[0]["look"] == 2


def test_arrays_in_the_items_table_come_back_as_lists(tmp_path):
    cells = {"tags": np.array(["a", "b"], dtype=object), "vector": np.array([0.5, 1])}
    items = [{"item_id": item} | cells for item in STRONG.item_id]
    Study(synthetic.predictions(STRONG), [RATES], items, queue_columns=list(cells)).save(tmp_path / "study")
    row = Study.open(tmp_path / "study").table("queue")[0]
    assert (row["tags"], row["vector"]) == (["a", "b"], [0.5, 1])


def test_format_1_opens_whole():
    stored = json.loads(np.load(FORMAT_1)["study"].tobytes())
    study = Study.open(FORMAT_1)
    last = {row["contract_id"]: (row["status"], row["look"], row["labels_used"]) for row in stored["history"]}
    assert {c["contract_id"]: (c["status"], c["look"], c["labels_used"]) for c in study.table("certificates")} == last
    unanswered = {row["item_id"] for row in stored["requests"]} - {row["item_id"] for row in stored["answers"]}
    assert set() < {row["item_id"] for row in study.table("queue")} <= unanswered
    while study.table("queue"):
        answer(study)
    assert {row["status"] for row in study.table("certificates")} == {"met"}


def test_format_2_opens_whole():
    """It holds a window over two periods, the first of which has a late part."""
    path = FORMAT_1.with_name("format_2.labelcert")
    stored = json.loads(np.load(path)["study"].tobytes())
    last = {row["period"]: (row["status"], row["look"], row["parts"]) for row in stored["history"]}
    found = Study.open(path).table("certificates")
    assert {row["period"]: (row["status"], row["look"], row["parts"]) for row in found} == last
    assert [(row["look"], row["items_in_window"]) for row in found] == [(2, 400), (1, 700)]


def test_format_3_opens_whole():
    """It holds a finished data set with a split tie, a planned test, and a rate in two stages with a helper."""
    path = FORMAT_1.with_name("format_3.labelcert")
    stored, study = json.loads(np.load(path)["study"].tobytes()), Study.open(path)
    last = {row["contract_id"]: (row["statement"], row["items_kept"]) for row in stored["history"]}
    assert {row["contract_id"]: (row["statement"], row["items_kept"]) for row in study.table("certificates")} == last
    assert len(last) == 3 and len(study.table("escalations")) == 80 and not study.table("queue")


def test_other_files_are_refused(tmp_path):
    path = tmp_path / "study.npz"
    path.write_bytes(FORMAT_1.read_bytes()[:-100])
    with pytest.raises(InputError, match="is damaged or is no saved study"):
        Study.open(path)
    np.savez(path, study=np.array([{"format": 1}], dtype=object))  # a pickle
    with pytest.raises(InputError, match="is damaged or is no saved study"):
        Study.open(path)
    np.savez(path, study=np.frombuffer(b'{"format": 99}', np.uint8))
    with pytest.raises(InputError, match="upgrade labelcert to the release that wrote it"):
        Study.open(path)
