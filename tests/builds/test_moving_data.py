"""Weeks of mishaps through `dbt build`. Each build must give the tables that a `Study` gives."""

import pytest
from harness import synthetic
from harness.synthetic import ACCURACY, RATES
from harness.upsets import CONTRACTS, SETTINGS, Upsets

pytestmark = [pytest.mark.slow, pytest.mark.postgres]


def test_weeks_of_mishaps(twins):
    story = Upsets(seed=0)

    def build():
        twins.load("predictions", story.predictions).load("items", story.items)
        return (twins.load("human_labels", story.answers) if story.answers else twins).build().table("queue")

    twins.set(contracts=[CONTRACTS[0] | {"error": 0.12}, *CONTRACTS[1:]], **SETTINGS)
    weeks = [[], [story.late_rows, story.recast], [story.new_version, story.changed_label], [story.two_versions]]
    for mishaps in [*weeks, [story.late_rows, story.deleted_rows]]:
        story.next_week(mishaps=0)
        for mishap in mishaps:
            mishap()
        story.answer(build())
    story.mend()
    story.answer(build(), is_tidy=True)
    build()

    assert {row["status"] for row in twins.table("certificate_history")} >= {"met", "stale", "insufficient"}
    assert "stale" not in {row["status"] for row in twins.table("certificates")}
    assert any(row["first_part"] for row in twins.table("ledger_frames"))
    assert any(row["item_period"] for row in twins.table("ledger_requests")), "a window asks about earlier items"
    assert twins.table("sample", answer_state="missing") and twins.table("labels", decision="machine")
    assert len(twins.table("ledger_answers")) == len(story.answers)


def test_late_rows_and_a_second_version(twins):
    data = synthetic.labelled(1500, error=lambda confidence: 0.02)
    rows = synthetic.predictions(data, prompt_version="v1")
    people = {"id": "people", "kind": "alt_test", "sample_size": 80, "margin": 0.2}
    twins.set(contracts=[ACCURACY, RATES, people], budget=600, queue_size=400).load("predictions", rows[:800])
    queue = twins.build().table("queue")
    for name in "abc":
        twins.add_answers(synthetic.answers(data, [row["item_id"] for row in queue], annotator_id=name))
    twins.build()
    second = [row | {"prompt_version": "v2"} for row in rows[700:720] + rows[1000:]]
    twins.load("predictions", rows[:1000] + second[20:]).build()
    assert twins.certificate("rates")["items_in_frame"] == len(twins.table("labels")) == 1500
    assert (twins.certificate("people")["status"], twins.certificate("people")["items_in_frame"]) == ("met", 800)
    twins.load("predictions", rows[:700] + rows[720:1000] + second).build()
    assert "Another version now labels 20 frozen items" in twins.certificate("rates")["reason"]
