"""Rates with helpers, in two stages, and with `max_width`, through the whole loop."""

from dataclasses import replace

import numpy as np
import pytest
from harness import synthetic
from harness.moving import Stream, renamed
from harness.population import Population
from harness.simulated import Run, dataset, settings_for
from harness.synthetic import RATES, Labelled
from unit.rates.frames import assert_coverage, covers, play, rate

from labelcert import InputError
from labelcert.memory.results import Results

HELPED = RATES | {"source": "llm", "helpers": ["other"]}
STAGED = RATES | {"source": ["cheap", "llm"], "machine_budget": 600}


def model(truth, error, seed):
    """It says `pos` of some negatives, and `neg` of some positives, with no useful confidence."""
    rng = np.random.default_rng([seed, 7])
    chance = np.where(truth == "pos", *np.broadcast_to(error, 2))
    machine = np.where(rng.random(len(truth)) < chance, np.where(truth == "pos", "neg", "pos"), truth)
    return Labelled(
        np.array([f"i{n}" for n in range(len(truth))], dtype=object), machine, rng.random(len(truth)), truth
    )


def truths(size, share):
    return np.where(np.random.default_rng(size).random(size) < share, "pos", "neg")


def rows_of(contract, data, runs, table="prevalence", **settings):
    """Each run's rows for `pos`, by segment."""
    for seed in range(runs):
        run = Run(settings_for(contract, queue_size=2000, **settings), data, np.random.default_rng(seed)).play_periods()
        yield {row.get("segment"): row for row in Results(run.last_build).rows(table) if row["label"] == "pos"}


def mean_width(contract, data, runs=8, **settings):
    return np.mean(
        [r["all"]["upper_bound"] - r["all"]["lower_bound"] for r in rows_of(contract, data, runs, **settings)]
    )


def test_a_good_helper_narrows_the_interval_and_a_useless_one_costs_little():
    truth = truths(20_000, 0.4)
    source = synthetic.labelled(20_000, error=lambda confidence: 0.8 * (1 - confidence), truth=truth)
    alone = mean_width(RATES, dataset(llm=source))
    assert mean_width(HELPED, dataset(llm=source, other=model(truth, 0.03, 1))) < 0.65 * alone
    assert mean_width(HELPED, dataset(llm=source, other=model(truth, 0.5, 1))) ** 2 < 1.05 * alone**2


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.3, 0.01])
def test_helpers_that_err_together_still_cover(share):
    """Every source misses the same third of the positives, where the design expects none."""
    truth = truths(8000, share)
    seen = np.where(np.arange(8000) % 3 == 0, "neg", truth)
    sources = {name: replace(model(seen, (0.1, 0.01), n), truth=truth) for n, name in enumerate(["llm", "a", "b"])}
    rows = rows_of(HELPED | {"helpers": ["a", "b"]}, dataset(**sources), 200, budget=200)
    assert_coverage([covers(row["all"], np.mean(truth == "pos")) for row in rows])


def test_a_later_period_learns_which_helper_is_right():
    """Two helpers agree with each other and know nothing. Only the answers can show that the source is right."""
    shares = []
    run = Stream([HELPED | {"helpers": ["a", "b"]}], np.random.default_rng(0), queue_size=400)
    for period in "12":
        truth = truths(6000, 0.5)
        source, noise = (renamed(model(truth, error, int(period)), period) for error in (0.03, 0.3))
        noise = replace(noise, machine=model(truth, 0.3, 9).machine)
        run.add_together(
            [(d, {"source": s, "period": period}) for s, d in (("llm", source), ("a", noise), ("b", noise))]
        )
        run.play()
        differs = set(source.item_id[source.machine != noise.machine])
        shares.append(np.mean([row["item_id"] in differs for row in run.table("sample", period=period)]))
    assert run.certificate()["status"] == "met" and shares[1] != shares[0]
    assert shares[1] > shares[0], "the source's few errors all lie where the helpers differ"


def test_a_helper_that_is_missing_drops_no_item_and_one_that_is_unknown_is_named():
    truth = truths(3000, 0.4)
    sources = [(model(truth, 0.2, 0), {}), (model(truth, 0.05, 1).take(slice(2000)), {"source": "other"})]
    run = Stream([HELPED], np.random.default_rng(0), queue_size=400).add_together(sources)
    run.play()
    (row,) = run.table("prevalence", label="pos")
    assert row["items"] == 3000 and covers(row, np.mean(truth == "pos"))
    assert sum(1 / each["inclusion_probability"] for each in run.table("sample")) == pytest.approx(3000)
    assert "other had no label for 1,000 items" in run.certificate()["reason"]
    with pytest.raises(InputError, match=r"helpers names 'othr'.*did you mean 'other'"):
        run.study.update(contracts=[HELPED | {"helpers": ["othr"]}])


def test_the_costly_source_labels_only_what_is_escalated():
    truth = truths(5000, 0.3)
    costly, run = model(truth, 0.03, 1), Stream([STAGED], np.random.default_rng(0), budget=150, queue_size=150)
    run.add(model(truth, 0.25, 0), source="cheap")
    asked = [int(row["item_id"][1:]) for row in run.table("escalations", source="llm", is_labelled=False)]
    assert len(asked) == 600 and not run.queue() and "labelcert_escalations" in run.certificate()["reason"]
    assert not run.add(costly.take(asked[1:])).queue() and len(run.table("escalations", is_labelled=False)) == 1
    assert run.add(costly.take(asked[:1])).play() == 150
    certificate, (row,) = run.certificate(), run.table("prevalence", label="pos")
    assert (certificate["status"], certificate["items_in_frame"], row["items"]) == ("met", 5000, 5000)
    assert certificate["level"] == pytest.approx(0.1) and covers(row, np.mean(truth == "pos"))
    assert "Of the 5,000 items, from which llm labelled a sample of 600" in certificate["statement"]


@pytest.mark.slow
@pytest.mark.parametrize(("share", "cheap_error"), [(0.3, 0.5), (0.015, (0.3, 0.05))])
def test_two_stages_cover_where_the_first_gives_most_of_the_error(share, cheap_error):
    """People answer most of what a flawless costly source has labelled. Heavy items have more positives."""
    truth, rng = truths(8000, share), np.random.default_rng(0)
    views = rng.pareto(2, 8000) * np.where(truth == "pos", 2, 1) + 0.1
    data = dataset(cheap=model(truth, cheap_error, 0), llm=model(truth, 0, 1))
    items = {"item_id": [f"i{n}" for n in range(8000)], "views": views.tolist(), "side": ["a", *"bbbb"] * 1600}
    data = replace(data, tables=data.tables.adding(items=items))
    contract = STAGED | {"machine_budget": 400, "weight": "views", "segment_by": "side"}
    runs = list(rows_of(contract, data, 200, budget=300))
    for segment, own in (("all", slice(None)), ("side=a", slice(0, None, 5))):
        assert_coverage([covers(run[segment], np.average(truth[own] == "pos", weights=views[own])) for run in runs])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("share", "error", "width"), [(0.4, 0.05, 0.08), (0.4, 0.01, 0.04), (0.01, (1, 0), 0.02), (0.1, 0.5, 0.1)]
)
def test_stopping_at_a_width_still_covers(share, error, width):
    """Few errors make a narrow interval, so a lucky sample stops early."""
    data = model(truths(40_000, share), error, 0)
    population = Population.of(data.machine, data.truth, data.confidence)
    rows = [rate(play(population, 3000, seed, max_width=width, labels=("pos",)), "pos") for seed in range(400)]
    assert max(row["upper_bound"] - row["lower_bound"] for row in rows) <= width
    assert_coverage([covers(row, np.mean(data.truth == "pos")) for row in rows])


def test_the_sample_grows_to_the_width_within_the_budget_and_wastes_no_answer():
    run = Stream([RATES | {"max_width": 0.05}], np.random.default_rng(0), budget=200)
    assert run.add(synthetic.labelled(30_000)).play() == 200
    short = run.certificate()
    assert (
        short["status"] == "insufficient" and f"labelcert_budget by about {short['labels_needed']}" in short["reason"]
    )
    run.study.update(budget=5000)
    run.play()
    (row,) = run.table("prevalence", label="pos")
    assert run.certificate()["status"] == "met" and 0.04 < row["upper_bound"] - row["lower_bound"] <= 0.05
    assert row["labels_used"] == len(run.answers) < 600


def test_a_helper_that_comes_after_the_answers_gets_a_fresh_order_and_leaves_finished_periods_alone():
    truth = truths(3000, 0.4)
    run = Stream([RATES | {"source": "llm"}], np.random.default_rng(0), budget=100, queue_size=100)
    run.add(model(truth, 0.2, 0), period="1").play()
    finished = run.certificate()
    run.add(model(truth, 0.05, 1), source="other", period="1").study.update(contracts=[HELPED])
    assert run.certificate() == finished

    later = [(renamed(model(truth, e, 2), "b"), {"source": s, "period": "2"}) for s, e in (("llm", 0.2), ("other", 0))]
    assert run.add_together(later).play() == 100 and run.certificate(period="1")["statement"] == finished["statement"]
    run.study.update(contracts=[HELPED | {"frame": {"1": 2}}])
    assert len(run.table("sample", period="1", stratum="known")) == 100 == run.play()


def test_contracts_and_settings_that_differ_only_in_people_share_the_first_stage():
    truth, contracts = truths(5000, 0.3), [STAGED, STAGED | {"id": "surer", "confidence": 0.95}]
    run = Stream(contracts, np.random.default_rng(0), budget=100, queue_size=100)
    run.add_together([(model(truth, 0.25, 0), {"source": "cheap", "period": "1"})])
    asked = [int(row["item_id"][1:]) for row in run.table("escalations", contract_id="rates")]
    assert len(asked) == 600 and run.add(model(truth, 0.03, 1).take(asked), period="1").play() == 100
    run.study.update(contracts=[each | {"sample_size": 100} for each in contracts], closed_before="2")
    assert {row["status"] for row in run.table("certificates")} == {"met"} and not run.queue()
    assert not run.table("escalations", is_labelled=False) and not run.table("confusion")
    assert sum(row["items"] for row in run.table("precision_recall", contract_id="rates")) == pytest.approx(5000, abs=1)
