"""What `labelcert status` says of the answers."""

import pytest
from cli.support import run, write_csv
from harness import synthetic
from harness.synthetic import ACCURACY, RATES


@pytest.mark.slow
def test_every_answered_item_is_used_or_accounted_for(project, tmp_path):
    data = synthetic.labelled(3_000)
    truth = synthetic.truth_of(data)
    project.load("predictions", synthetic.predictions(data)).set(contracts=[ACCURACY, RATES]).build()
    queue = sorted(project.table("queue"), key=lambda row: row["position"])
    ids = [row["item_id"] for row in queue[:31]]
    answers = [["item_id", "label", "is_blind"], *([item, truth[item], item != ids[-1]] for item in ids)]
    run(project, "import", write_csv(tmp_path / "answers.csv", answers), "--annotator", "ann")
    project.build()

    status = run(project, "status", "--json", code=3)
    assert (status["answers"]["total"], status["answers"]["not_evidence"]) == (31, {"not blind": 1})
    for use, certificate in zip(status["answers"]["contracts"], status["contracts"], strict=True):
        assert certificate["labels_used"] + sum(use["items_unused"].values()) == 31
    used, waiting = (status["answers"]["contracts"][0][name] for name in ("items_used", "items_unused"))
    text = " ".join(run(project, "status", code=3).split())
    assert "read 31 answers in all. Not evidence: 1 (not blind)." in text
    assert f"accuracy uses {used} of its task's 31 answered items" in text
    assert f"{waiting['out_of_turn']} behind an unanswered item" in text

    project.warehouse.drop("labelcert_sample")
    assert "cannot be counted" in run(project, "status", code=3)
