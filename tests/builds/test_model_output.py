"""Model output as it really comes, through a build."""

import pytest
from harness import outputs
from harness.synthetic import ACCURACY, RATES

SCORED = """
select
    item_id,
    {{ labelcert.score_label('score', ['ok', "it's {{ bad }}"], cutoff=0.75) }} as label,
    {{ labelcert.score_confidence('score', cutoff=0.75) }} as confidence
from {{ source('raw', 'items') }}
"""
RUNS = {
    "agreed": (["yes", "Yes.", "**YES**", "yes "], "yes", 1),
    "most": (["no", "yes", "no", "no"], "no", 0.75),
    "tied": (["b", "a*", "b", "a*"], "a*", 0.5),
    "mostly silent": ([None, " ", "", "no"], "no", 0.25),
    "silent": ([None, ""], None, None),
}


@pytest.mark.slow
def test_words_sets_and_scores_give_a_studys_tables(twins):
    tasks = {"words": outputs.WORDS, "sets": outputs.SHUFFLED, "verbal": outputs.VERBAL, "score": outputs.SCORES}
    rows = [row | {"task": task, "confidence": str(row["confidence"])} for task, own in tasks.items() for row in own]
    twins.load("predictions", rows).set(
        contracts=[ACCURACY | {"id": task, "task": task} for task in tasks] + [RATES | {"task": "words"}],
        tasks={"words": {"labels": ["Yes", "No"]}, "sets": {"separator": ","}},
        budget=200,
        queue_size=200,
    )
    assert "or list the word in labelcert_confidence_order" in twins.refusal()
    twins.set(confidence_order=["low", "Medium", "high"]).build()
    twins.answer(twins.table("queue"), outputs.TRUTH | {("sets", item): own for item, own in outputs.SETS.items()})
    twins.build()
    kept = {task: twins.certificate(task)["items_kept"] for task in tasks}
    assert kept == {"words": 360, "sets": 400, "verbal": 300, "score": 400}
    assert "abstains on 40 items" in twins.certificate("words")["reason"]
    assert "looks like the score of 'yes'" in twins.certificate("score")["reason"]
    assert {row["label"] for row in twins.table("prevalence")} == {"Yes", "No"}


@pytest.mark.spark
def test_scores_and_votes_become_labels_and_confidences(project):
    scores = {"low": 0.125, "near": 0.625, "at": 0.75, "sure": 1.0, "none": None, "logit": -2.0}
    project.warehouse.load("items", [{"item_id": name, "score": score} for name, score in scores.items()])
    runs = [{"task": "t", "item_id": name, "label": label} for name, (own, *_) in RUNS.items() for label in own]
    project.warehouse.load("gold", [*runs, {"task": "other", "item_id": "most", "label": "yes"}])
    project.models["scored.sql"] = SCORED
    project.models["voted.sql"] = "{{ labelcert.majority_vote(source('raw', 'gold'), source=\"a'b\", by=['task']) }}"
    project.build("--select", "package:user")

    def read(model, where=""):
        rows = project.warehouse.rows(f"select * from {project.warehouse.schema}.{model} {where}")
        return {row["item_id"]: (row["label"] and row["label"].lower(), row["confidence"]) for row in rows}

    bad, nothing = "it's {{ bad }}", (None, None)
    assert read("scored") == dict(
        zip(scores, [("ok", 0.875), ("ok", 0.375), (bad, 0.75), (bad, 1), nothing, nothing], strict=True)
    )
    expected = {name: (label, share) for name, (_, label, share) in RUNS.items()}
    assert read("voted", "where task = 't' and length(source) = 3") == expected
