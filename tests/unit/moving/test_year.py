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
    while story.answer(queue := load(study, story).table("queue"), is_tidy=True) or story.skip(queue):
        pass

    certificates, labels = study.table("certificates"), study.table("labels")
    assert not study.table("queue") and len(certificates) == weeks * len(CONTRACTS)
    assert {row["status"] for row in certificates if row["kind"] == "ppi"} == {"met"}
    risk = [row for row in certificates if row["kind"] == "selective_risk"]
    assert sum(row["status"] == "met" for row in risk) >= 0.8 * weeks
    assert {row["status"] for row in risk} <= {"met", "infeasible", "insufficient"}

    assert len({row["item_id"] for row in labels}) == len(labels)
    assert {row["item_id"] for row in labels} >= {row["item_id"] for row in story.predictions}
    answered = {row["item_id"]: row["label"] for row in story.answers if row["label"]}
    assert {row["item_id"]: row["label"] for row in labels if row["decision"] == "human"} == answered
    kept = [row["label"] != story.truth[row["item_id"]] for row in labels if row["decision"] == "machine"]
    assert len(kept) > len(labels) / 2 and sum(kept) <= 0.2 * len(kept)
