"""A year of mishaps through `Study`. No state is a dead end, and nothing is lost."""

import pytest
from harness.upsets import CONTRACTS, SETTINGS, Upsets

from labelcert import Study


def load(study, story):
    tables = {"predictions": story.predictions, "items": story.items, "human_labels": story.answers}
    if study is None:
        return Study(contracts=CONTRACTS, **tables, **SETTINGS)
    history = study.table("certificate_history")
    study.update(**tables)
    assert study.table("certificate_history")[: len(history)] == history
    return study


@pytest.mark.parametrize(("seed", "weeks"), [(0, 5), pytest.param(1, 52, marks=pytest.mark.slow)])
def test_every_week_recovers_once_its_inputs_are_mended(seed, weeks):
    story, study = Upsets(seed), None
    for _ in range(weeks):
        story.next_week()
        study = load(study, story)
        story.answer(study.table("queue"))
    story.mend()
    stale = [row for row in load(study, story).table("certificates") if "`frame: " in row["reason"]]
    cure = {"frame": {row["period"]: 2 for row in stale}}  # where the accident was what got frozen
    study.update(contracts=[contract | cure for contract in CONTRACTS])
    while story.answer(queue := load(study, story).table("queue"), is_tidy=True) or story.skip(queue):
        pass

    certificates, labels = study.table("certificates"), study.table("labels")
    assert not study.table("queue") and len(certificates) == weeks * len(CONTRACTS)
    assert {row["status"] for row in certificates if row["kind"] == "ppi" and row["items_in_frame"] > 3} == {"met"}
    risk = [row for row in certificates if row["kind"] == "selective_risk"]
    assert sum(row["status"] == "met" for row in risk) >= 0.8 * weeks
    assert {row["status"] for row in risk} <= {"met", "infeasible"}

    assert len({row["item_id"] for row in labels}) == len(labels)
    listed = {row["item_id"] for row in labels}  # a fresh frame lacks the deleted items
    assert listed >= {row["item_id"] for row in story.predictions}
    answered = {row["item_id"]: row["label"] for row in story.answers if row["label"] and row["item_id"] in listed}
    assert {row["item_id"]: row["label"] for row in labels if row["decision"] == "human"} == answered
    assert sum(row["answers"] + row["skips"] for row in study.table("annotators")) == len(story.answers)
    kept = [row["label"] != story.truth[row["item_id"]] for row in labels if row["decision"] == "machine"]
    assert len(kept) > len(labels) / 2 and sum(kept) <= 0.2 * len(kept)
