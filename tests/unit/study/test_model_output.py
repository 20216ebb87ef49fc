"""A study of model output as it really comes. tests/builds/test_model_output.py holds a build to the same tables."""

import json
from pathlib import Path

import numpy as np
import pytest
from harness import chat, outputs
from harness.outputs import play
from harness.synthetic import ACCURACY, RATES

from labelcert import InputError, Study, vocabulary

SPELLED_APART = Path(__file__).with_name("spelled_apart.labelcert")
"""Saved while `Yes.` and `yes` were two labels: three tasks on `outputs.WORDS`, with answers. Never write it again."""
QUICK = {"budget": 150, "queue_size": 75}


def declaring(**task):
    return {"tasks": {"default": task}}


def rated(study):
    return {row["label"] for row in study.table("prevalence")}


def test_decorated_words_are_one_label_and_unlisted_ones_abstain():
    study = Study(outputs.WORDS, [ACCURACY, RATES], **QUICK, **declaring(labels=["Yes", "No"]))
    accuracy = play(study, outputs.TRUTH)["accuracy"]
    assert (accuracy["status"], accuracy["items_kept"]) == ("met", 360)
    assert "llm abstains on 40 items" in accuracy["reason"] and "'NOT_PARSABLE'" in accuracy["reason"]
    assert rated(study) == {"Yes", "No"}
    abstentions = [row["decision"] for row in study.table("labels") if row["machine_label"] is None]
    assert len(abstentions) == 40 and "machine" not in abstentions


def test_without_a_list_a_label_is_shown_in_its_plainest_spelling():
    study = Study(outputs.WORDS, [RATES], **QUICK)
    play(study, outputs.TRUTH)
    assert rated(study) == {"yes", "no", "NOT_PARSABLE"}


@pytest.mark.parametrize("closed_before", [None, "w2"])
def test_a_list_costs_a_look_only_if_it_changes_what_abstains(closed_before):
    rows = [row | {"period": "w1"} for row in outputs.WORDS]
    study = Study(rows, [ACCURACY | {"error": 0.3}], periods_complete=True, **QUICK)
    play(study, outputs.TRUTH)
    for labels, look in ((["yes", "no", "not_parsable", "unsure"], 1), (["yes", "no"], 2)):
        study.update(closed_before=closed_before, **declaring(labels=labels))
        assert [row["look"] for row in study.table("certificates")] == [look]


def test_a_score_need_not_be_listed():
    rows = [{"item_id": number, "source": "llm", "label": 1 + number % 2 / 2} for number in range(20)]
    study = Study(rows, [RATES | {"score_range": [1, 2]}], **declaring(labels=[1, 2]))
    assert "abstains" not in study.table("certificates")[0]["reason"]
    study.update(contracts=[RATES])
    assert "abstains on 10 items" in study.table("certificates")[0]["reason"]


def test_labels_stored_under_the_earlier_rules_open_with_no_look_spent():
    stored = json.loads(np.load(SPELLED_APART)["study"].tobytes())
    assert {"yes", "yes."} <= {row["label_key"] for row in stored["answers"]}
    study = Study.open(SPELLED_APART)
    found = {row["contract_id"]: row for row in study.table("certificates")}
    assert {name: row["look"] for name, row in found.items()} == {"listed": 1, "aliased": 1, "mended": 2}
    assert [row["labels_used"] for row in found.values()] == [30, 30, 30]
    assert {row["status"] for row in found.values()} <= {"met", "insufficient"}
    assert "abstains" not in found["listed"]["reason"]
    assert {row["machine_label"] for row in study.table("labels")} == {"yes", "no", "NOT_PARSABLE"}


def test_a_class_stored_under_the_earlier_rules_is_not_taken_for_a_renamed_label(monkeypatch):
    def rows(version, labels):
        return [
            {"item_id": number, "source": "llm", "prompt_version": version, "label": labels[number % len(labels)]}
            for number in range(30)
        ]

    answers = [row | {"annotator_id": "a", "is_blind": True} for row in rows("v1", ["dropped", "both"])[:8]]
    with monkeypatch.context() as earlier:
        earlier.setattr(vocabulary, "undecorated", str)
        vocabulary.label_key.cache_clear()
        study = Study(rows("v1", ["dropped", "both", "Unanswered."]), [RATES], human_labels=answers)
    vocabulary.label_key.cache_clear()
    study.update(predictions=rows("v2", ["both", "Unanswered."]))
    assert study.table("certificates")[0]["status"] != "stale"


def test_a_set_is_one_label_in_any_order():
    study = Study(outputs.SHUFFLED, [ACCURACY, RATES], **QUICK)
    assert play(study, outputs.SETS)["accuracy"]["status"] != "met"
    study.update(**declaring(separator=",", labels=["billing", "refund, bug"]))
    accuracy = play(study, outputs.SETS)["accuracy"]
    assert (accuracy["status"], accuracy["look"]) == ("met", 2)
    assert rated(study) == {"billing", "bug, refund"}


def test_an_answer_may_be_any_set_of_known_members():
    study = Study(outputs.SHUFFLED, [RATES], **QUICK, **declaring(separator=","))
    first, second, *_ = (row["item_id"] for row in study.table("queue"))
    answers = [{"item_id": first, "label": "refund, billing"}, {"item_id": second, "label": "bug, refnud"}]
    study.add_answers([answer | {"annotator_id": "a", "is_blind": True} for answer in answers])
    assert "holds back 1 answer: 'bug, refnud'" in study.table("certificates")[0]["reason"]


def test_a_score_given_as_the_confidence_is_named():
    def reason(rows):
        return Study(rows, [ACCURACY], **QUICK).table("certificates")[0]["reason"]

    assert "looks like the score of 'yes'" in reason(outputs.SCORES)
    assert "score" not in reason([row for row in outputs.WORDS if row["label"] != "NOT_PARSABLE"])
    assert "score" not in reason([row | {"confidence": len(row["label"])} for row in outputs.SCORES])


def test_confidences_in_words_are_ranked_in_the_given_order():
    with pytest.raises(InputError, match="labelcert_confidence_order"):
        Study(outputs.VERBAL, [ACCURACY])
    with pytest.raises(InputError, match="list each word once"):
        Study(outputs.VERBAL, [ACCURACY], confidence_order="low,medium,high")
    study = Study(outputs.VERBAL, [ACCURACY], confidence_order=["low", "medium", "high"], **QUICK)
    accuracy = play(study, outputs.TRUTH)["accuracy"]
    assert (accuracy["threshold"], accuracy["items_kept"]) == (2, 300)
    study.add_predictions([outputs.VERBAL[1] | {"item_id": "late"}])
    assert [row["confidence"] for row in study.table("labels") if row["item_id"] == "late"] == [3]
    with pytest.raises(InputError, match="give `predictions`"):
        study.update(confidence_order=["high", "medium", "low"])


def test_responses_are_read_as_the_macros_read_them():
    key = vocabulary.label_key
    study = Study([row | {"source": "llm"} for row in chat.RESPONSES], [ACCURACY])
    found = {row["item_id"]: (key(row["machine_label"]), row["confidence"]) for row in study.table("labels")}
    assert found == {name: (key(label), confidence) for name, (label, confidence, *_) in chat.EXPECTED.items()}
