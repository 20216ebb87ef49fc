"""Old answers, appeals, typos and renamed labels, through dbt."""

from dataclasses import replace

import numpy as np
import pytest
from cli.support import run
from harness import synthetic, untidy
from harness.synthetic import ACCURACY, RATES

pytestmark = pytest.mark.slow

DATA = synthetic.labelled(3000)
GOOD = synthetic.labelled(3000, error=lambda confidence: 0.04)
TRUTH = synthetic.truth_of(DATA)
EXTERNAL = RATES | {"sample": "external"}


def test_earlier_and_later_unasked_answers(twins):
    project = twins
    blind, seen = DATA.item_id[:600], DATA.item_id[600:900]
    later = untidy.random(DATA.take(np.arange(900, 3000)), 0.2)
    project.load("predictions", synthetic.predictions(DATA)).set(contracts=[ACCURACY, RATES], queue_size=200)
    project.add_answers(synthetic.answers(DATA, blind) + synthetic.answers(DATA, seen, is_blind=False)).build()
    queued = {row["item_id"] for row in project.table("queue")}
    later = [item for item in later if item not in queued]
    project.add_answers(synthetic.answers(DATA, later)).play(TRUTH)

    certificates = [project.certificate(name) for name in ("accuracy", "rates")]
    assert [(row["status"], row["items_known"]) for row in certificates] == [("met", 900), ("met", 600)]
    assert "600 earlier ones counted in full" in certificates[1]["statement"]
    assert {row["inclusion_probability"] for row in project.table("sample", stratum="known")} == {1}

    # A known item whose answer is withdrawn is not handed over as the machine's.
    project.answers = [answer for answer in project.answers if answer["is_blind"]]
    decisions = {row["item_id"]: row["decision"] for row in project.add_answers([]).build().table("labels")}
    assert {decisions[item] for item in blind} == {"human"} and "machine" not in {decisions[item] for item in seen}

    # A frame that keeps its order does not set aside what that order has sampled.
    project.set(contracts=[RATES | {"frame": 2}]).build()
    assert project.certificate("rates")["items_known"] == 600


@pytest.mark.parametrize("sample", ["queue", "external"])
def test_reviews_of_the_easiest_items_take_a_certificate_back(project, sample):
    data = replace(GOOD, confidence=np.ones(3000))
    project.load("predictions", synthetic.predictions(data))
    project.add_answers(synthetic.answers(data, data.item_id[: 300 if sample == "external" else 1]))
    project.set(contracts=[ACCURACY | {"sample": sample}], queue_size=400).play(synthetic.truth_of(data))
    assert project.certificate("accuracy")["status"] == "met"
    reviews = synthetic.answers(data, untidy.easiest(data, 0.75), annotator_id="b", is_blind=False)
    overturned = {"pos": "neg", "neg": "pos"}  # wrongly, and not blind, so that they are no errors taken out
    project.add_answers(
        row if n % 5 else row | {"label": overturned[row["label"]]} for n, row in enumerate(reviews)
    ).build()
    assert project.table("labels", decision="machine") == []
    assert "labelcert_seed" in project.certificate("accuracy")["reason"]


def test_a_sample_of_the_doubtful_items_certifies_nothing_and_then_counts_in_full(project):
    doubtful = DATA.item_id[np.argsort(DATA.confidence)[:500]]
    project.load("predictions", synthetic.predictions(DATA)).add_answers(synthetic.answers(DATA, doubtful))
    certificate = project.set(contracts=[EXTERNAL], queue_size=400).build().certificate("rates")
    assert certificate["status"] == "stale" and "Remove `sample: external`:" in certificate["reason"]
    assert {row["estimate"] for row in project.table("prevalence")} == {None}
    certificate = project.set(contracts=[RATES]).play(TRUTH).certificate("rates")
    assert (certificate["status"], certificate["items_known"], certificate["labels_used"]) == ("met", 500, 900)


@pytest.mark.parametrize("contract", [RATES, EXTERNAL], ids=["queue", "external"])
def test_a_misspelt_label_is_not_frozen_and_its_correction_counts(project, contract):
    project.load("predictions", synthetic.predictions(DATA)).set(contracts=[contract], queue_size=400).build()
    clean = synthetic.answers(DATA, [row["item_id"] for row in project.table("queue")] or DATA.item_id[:400])
    project.add_answers(
        row | {"label": "ngative"} if row["label"] == "neg" and n % 2 else row for n, row in enumerate(clean)
    )
    certificate = project.build().certificate("rates")
    assert certificate["status"] == "insufficient" and "'ngative'" in certificate["reason"].split(".")[0]
    assert project.table("excluded_answers", reason="label is unknown")
    assert "ngative" not in {
        row["label"] for table in ("ledger_answers", "prevalence", "int_human_labels") for row in project.table(table)
    }

    project.answers = []
    certificate = project.add_answers(clean).build().certificate("rates")
    (rate,) = project.table("prevalence", label="neg")
    assert (certificate["status"], certificate["labels_used"]) == ("met", 400) and not project.table("excluded_answers")
    assert rate["estimate"] == pytest.approx(np.mean(DATA.truth == "neg"), abs=0.04)


@pytest.mark.parametrize("reuse_sample", [False, True])
def test_a_renamed_label_is_named_and_an_alias_keeps_every_answer(project, reuse_sample):
    project.load("predictions", synthetic.predictions(GOOD, prompt_version="v1"))
    project.set(contracts=[ACCURACY, RATES], queue_size=400).play(synthetic.truth_of(GOOD))
    answered = len(project.answers)
    renamed = replace(
        GOOD, machine=np.char.replace(GOOD.machine, "neg", "bad"), truth=np.char.replace(GOOD.truth, "neg", "bad")
    )
    project.answers = [row | {"label": row["label"].replace("neg", "bad")} for row in project.answers]
    project.add_answers([]).load("predictions", synthetic.predictions(renamed, prompt_version="v2")).build()
    for row in project.table("certificates"):
        assert row["status"] == "stale" and 'aliases: {"neg": "bad"}' in row["reason"]

    contracts = [contract | {"reuse_sample": reuse_sample} for contract in (ACCURACY, RATES)]
    project.set(tasks={"default": {"aliases": {"neg": "bad"}}}, contracts=contracts)
    project.set(budget=400 if reuse_sample else 800).play(synthetic.truth_of(renamed))
    for row in project.table("certificates"):
        assert (row["status"], row["items_known"]) == ("met", 0 if reuse_sample else answered)
        assert row["statement"].endswith("Aliases read 'neg' as 'bad'.")
    assert {row["label"] for table in ("prevalence", "labels") for row in project.table(table)} == {"pos", "bad"}
    assert project.table("excluded_answers") == []


def test_a_label_that_the_machine_never_gave_is_no_rename(project):
    def rows(week, version):
        own = synthetic.predictions(synthetic.labelled(300, prefix=f"w{week}-"), period=week, prompt_version=version)
        return [row | {"label": f"stray {week} {n % 5}"} if n < 15 else row for n, row in enumerate(own)]

    project.load("predictions", rows(1, "v1")).add_answers({"item_id": f"w1-{n}", "label": "mixed"} for n in range(9))
    project.set(contracts=[RATES], periods_complete=True, tasks={"default": {"labels": ["pos", "neg", "mixed"]}})
    project.build().load("predictions", rows(1, "v1") + rows(2, "v2")).build().build()
    assert [row["status"] for row in project.table("certificates")] == ["insufficient"] * 2


def test_merging_two_labels_costs_a_look_and_an_idle_alias_does_not(project):
    data = replace(GOOD, machine=np.where(np.arange(3000) % 50, GOOD.machine, "fine"))
    project.load("predictions", synthetic.predictions(data)).set(contracts=[ACCURACY], queue_size=200).build()
    project.answer(project.table("queue"), synthetic.truth_of(data)).build()
    for aliases, look in (({"psoitive": "pos"}, 1), ({"fine": "pos"}, 2)):
        assert project.set(tasks={"default": {"aliases": aliases}}).build().certificate("accuracy")["look"] == look


def test_leaving_out_an_annotator_draws_a_fresh_order_where_they_answered(project):
    weeks = [synthetic.labelled(1000, seed=n, prefix=f"w{n}-") for n in range(2)]
    project.load("predictions", [row for n, data in enumerate(weeks) for row in synthetic.predictions(data, period=n)])
    queue = (
        project.set(contracts=[RATES | {"sample_size": 100}], queue_size=100, periods_complete=True)
        .build()
        .table("queue")
    )
    truth = synthetic.truth_of(weeks[0]) | synthetic.truth_of(weeks[1])
    project.add_answers(
        {"item_id": item, "label": truth[item], "annotator_id": "b" if item.startswith("w1") and n % 2 else "a"}
        for n, item in enumerate(row["item_id"] for row in queue)
    )
    project.set(leave_out_annotators=["b"]).build()  # before any build has read b's answers
    assert [len({row["salt"] for row in project.table("ledger_frames", period=week)}) for week in "01"] == [1, 2]
    kept = sum(row["annotator_id"] == "a" and row["item_id"].startswith("w1") for row in project.answers)
    assert project.certificate("rates", period="1")["items_known"] == kept
    statement = project.play(truth).certificate("rates", period="1")["statement"]
    assert statement.endswith("The answers of 1 annotator are left out.")


def test_leaving_out_an_annotator_spares_the_external_samples_of_other_periods(project):
    weeks = [synthetic.labelled(1000, seed=n, prefix=f"w{n}-") for n in range(2)]
    project.load("predictions", [row for n, data in enumerate(weeks) for row in synthetic.predictions(data, period=n)])
    project.add_answers(row for data in weeks for row in synthetic.answers(data, data.item_id[:200]))
    project.add_answers(synthetic.answers(weeks[1], weeks[1].item_id[200:203], annotator_id="b"))
    project.set(contracts=[EXTERNAL], periods_complete=True).build().set(leave_out_annotators=["b"]).build()
    assert [project.certificate("rates", period=week)["labels_used"] for week in "01"] == [200, 0]


def test_stray_output_in_repeated_rows_is_not_offered(project, tmp_path):
    rows = synthetic.predictions(DATA)[:300]
    rows = [row if n % 20 else row | {"label": f"Review {n}: {row['label']}"} for n, row in enumerate(rows)]
    project.load("predictions", rows * 3).set(contracts=[RATES], tasks={"sentiment": {"question": "How?"}}).build()
    assert run(project, "export", tmp_path / "queue.xlsx", "--json")["labels"] == {"default": ["neg", "pos"]}
    assert "names the task 'sentiment'" in run(project, "export", tmp_path / "queue.csv")


def test_a_statement_gives_the_earlier_sizes_and_a_spent_budget_is_named_first(project):
    project.load("predictions", synthetic.predictions(DATA, prompt_version="v1"))
    project.set(contracts=[RATES], budget=200, queue_size=400).play(TRUTH)
    assert "one round of answers" in project.certificate("rates")["statement"]
    assert "Earlier samples had 200 items" in project.set(budget=400).play(TRUTH).certificate("rates")["statement"]

    project.load("predictions", synthetic.predictions(DATA, prompt_version="v2"))
    project.set(contracts=[RATES, ACCURACY], budget=len(project.answers)).build()
    assert project.table("queue") == []
    for row in project.table("certificates"):
        assert row["reason"].startswith("labelcert_budget") and "queue" not in row["reason"]


def test_an_external_sample_says_first_what_a_new_prompt_left_out(project):
    project.load("predictions", synthetic.predictions(DATA, prompt_version="v1"))
    project.add_answers(synthetic.answers(DATA, DATA.item_id[:500])).set(contracts=[EXTERNAL]).build()
    certificate = project.certificate("rates")
    assert certificate["method"] == "external" and "drawn elsewhere, is random" in certificate["statement"]
    certificate = (
        project.load("predictions", synthetic.predictions(DATA, prompt_version="v2")).build().certificate("rates")
    )
    assert certificate["reason"].startswith("Answers that were read before") and certificate["labels_needed"] is None
    assert len(project.table("excluded_answers", reason="read before these labels")) == 500


def test_neither_a_future_period_nor_one_that_has_gone_rules_the_gate(project):
    def rows(period, size=300):
        return synthetic.predictions(synthetic.labelled(size, prefix=f"{period}-"), period=period)

    real = rows("2026-01-05") + rows("2026-01-12")
    project.load("predictions", real + rows("2099-01-01", 1) + rows("9999-12-31", 1)).set(contracts=[ACCURACY]).build()
    assert [row["period"] for row in project.table("ledger_frames") + project.table("certificates")] == [
        "2026-01-05"
    ] * 2
    assert any("2099-01-01 lies in the future" in warning for warning in project.warnings)
    assert [row["decision"] for row in project.table("labels", period="2099-01-01")] == ["review"]

    project.load("predictions", real + rows("2026-10-05", 1)).set(periods_complete=True).build()
    project.load("predictions", real).build()
    assert [row["period"] for row in project.table("certificates", is_latest=True)] == ["2026-01-12"]
