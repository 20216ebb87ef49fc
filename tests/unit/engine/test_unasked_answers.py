"""Answers that the queue did not ask for, and annotators who are left out, buy no certificate and cost none."""

from dataclasses import replace

import numpy as np
import pytest
from harness import synthetic, untidy
from harness.simulated import Run, dataset, settings_for
from harness.synthetic import ACCURACY, RATES, Labelled
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from labelcert.memory.results import Results

RISK = settings_for(ACCURACY, queue_size=200)
RATE = settings_for(RATES, budget=200, queue_size=200)
DATA = synthetic.labelled(4000)


def flat(error, size=4000):
    """A model whose confidence says nothing, so that a certificate keeps all labels or none."""
    return replace(synthetic.labelled(size, error=lambda confidence: error), confidence=np.ones(size))


def generators(runs):
    return [np.random.default_rng([run, 1]) for run in range(runs)]


def is_within(failures, level):
    return stats.binomtest(int(np.sum(failures)), len(failures), level, alternative="greater").pvalue > 0.02


@pytest.mark.parametrize(("share", "is_blind"), [(0.1, True), (0.3, True), (0.6, True), (0.6, False)])
@pytest.mark.slow
def test_a_model_tuned_on_earlier_answers_is_tested_on_the_other_items(share, is_blind):
    data = flat(0.11)
    replays = [untidy.after_tuning(RISK, data, share, rng, is_blind=is_blind) for rng in generators(40)]
    assert is_within([replay.measures()["unanswered_miss_rate"] for replay in replays], 0.1)
    census = replays[0].played()[0][1].tiers[0].census
    assert np.mean(census.machine != census.truth) < 0.105, "the whole frame would have done better"


def test_errors_that_come_back_first_do_not_end_the_test():
    replay = Run(settings_for(ACCURACY, budget=600, queue_size=300), dataset(llm=DATA))
    errors = set(DATA.item_id[DATA.machine != DATA.truth])
    replay.answer(request for request in replay.build() if request.item_id in errors)
    assert replay.build() and len(replay.answers) >= 20 and replay.play().status == "met"


def test_known_items_are_not_asked_again_and_count_towards_coverage():
    data = flat(0.02)
    replay = Run(RISK, dataset(llm=data)).answer_unasked(data.item_id[:2000], is_blind=False).play()
    assert replay.answered.isdisjoint(data.item_id[:2000]) and replay.measures()["mean_coverage"] == 1
    assert replay.outcomes[0].statement.startswith("Of the 2,000 items with no earlier answer that llm")


@pytest.mark.parametrize("method", ["sequential", "split"])
@pytest.mark.parametrize("when", ["during", "after"])
def test_the_rest_must_meet_the_target_once_the_easiest_items_are_answered(method, when):
    data, contract = flat(0.045), settings_for(ACCURACY | {"method": method}, queue_size=200)
    plain = [Run(contract, dataset(llm=data), rng).play() for rng in generators(25)]
    assert np.mean([replay.status == "met" for replay in plain]) > 0.7
    replays = [untidy.with_unasked(contract, data, untidy.easiest(data, 0.6), rng, when) for rng in generators(25)]
    assert is_within([replay.measures()["unanswered_miss_rate"] for replay in replays], 0.1)
    assert any("labelcert_seed" in replay.outcomes[0].reason for replay in replays)


def test_a_rate_that_samples_only_the_easy_items_leaves_the_hard_ones_to_the_test():
    is_hard = np.arange(2000) % 2 == 0
    data = synthetic.labelled(2000, error=lambda confidence: 0.13 * is_hard)
    weighted = dataset(llm=replace(data, confidence=np.ones(2000), weight=1.0 * ~is_hard))
    both = settings_for(ACCURACY, RATES | {"weight": "views", "sample_size": 800}, budget=1400)
    replays = [Run(both, weighted, rng).play() for rng in generators(20)]
    assert is_within([replay.measures()["unanswered_miss_rate"] for replay in replays], 0.1)


def test_infeasible_stands_while_a_rate_goes_on_asking():
    replay = Run(settings_for(ACCURACY, RATES), dataset(llm=flat(0.5)))
    replay.answer(replay.build())
    assert [(bool(replay.build()), replay.status) for _ in range(2)] == [(True, "infeasible")] * 2


@pytest.mark.slow
def test_a_small_frame_whose_easiest_items_are_answered_after_its_sample():
    """The sample and those answers together leave few rows, and few right ones."""
    data = synthetic.labelled(1200, error=lambda confidence: 0.02 + 1.6 * (1 - confidence) ** 1.5)
    replays = [untidy.with_unasked(RISK, data, untidy.easiest(data, 0.3), rng, "after") for rng in generators(100)]
    assert is_within([replay.measures()["unanswered_miss_rate"] for replay in replays], 0.05)


@pytest.mark.parametrize("when", ["before", "during", "after"])
def test_a_frame_that_is_answered_whole_is_still_judged(when):
    good, poor = (untidy.with_unasked(RISK, flat(error), DATA.item_id, None, when) for error in (0.03, 0.2))
    assert (good.status, poor.status) == ("met", "infeasible")


@pytest.mark.parametrize("when", ["before", "during"])
def test_answers_that_lean_to_errors_cost_no_coverage(when):
    data = synthetic.labelled(4000, error=lambda confidence: 0.8 * (1 - confidence))
    plain = [Run(RISK, dataset(llm=data), rng).play() for rng in generators(20)]
    errors = data.item_id[data.machine != data.truth][::2]
    replays = [untidy.with_unasked(RISK, data, errors, rng, when) for rng in generators(20)]
    assert {replay.status for replay in replays} == {"met"}
    assert not any(replay.measures()["unanswered_miss_rate"] for replay in replays)
    coverage = [np.mean([replay.measures()["mean_coverage"] for replay in own]) for own in (plain, replays)]
    assert coverage[1] >= 0.95 * coverage[0]


def test_answers_that_lean_to_errors_do_not_bias_the_confusion_table():
    errors, found = DATA.item_id[DATA.machine != DATA.truth], []
    for rng in generators(30):
        rows = Results(untidy.with_unasked(RISK, DATA, errors, rng, "during").last_build).rows("confusion")
        found.append(sum(row["weighted_count"] for row in rows if row["machine_label"] != row["human_label"]))
    assert np.mean(found) == pytest.approx(len(errors), rel=0.12)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.integers(0, 300), st.integers(20, 150), st.floats(0, 1), st.floats(0, 1))
def test_unasked_answers_are_free_and_building_again_changes_nothing(budget, queue_size, share, diligence):
    rng = np.random.default_rng(budget)
    replay = Run(settings_for(ACCURACY, RATES, budget=budget, queue_size=queue_size), dataset(llm=DATA), rng)
    replay.build()
    free = len(replay.answer_unasked(untidy.hardest(DATA, share)).answers)
    while queue := replay.build():
        assert set(replay.build()) == set(queue) and not replay.decisions.requests and not replay.decisions.looks
        assert replay.answered.isdisjoint(row.item_id for row in queue)
        assert len(replay.answers) - free + len(queue) <= budget
        replay.answer([queue[0], *(row for row in queue if rng.random() < 0.3 + diligence)])
    assert budget < 100 or replay.outcomes[1].status == "met"


def test_known_items_alone_spend_no_look():
    replay = Run(RATE, dataset(llm=DATA)).answer_unasked(DATA.item_id[:5])
    assert replay.build() and not replay.last_build.ledgers.looks


@pytest.mark.slow
def test_earlier_answers_count_in_full_towards_a_rate():
    """They are the doubtful half, which no sample could be taken for."""
    truth, bounds = np.mean(DATA.truth == "pos"), {}
    for name, items in (("none", []), ("known", DATA.item_id[DATA.confidence < np.median(DATA.confidence)])):
        replays = [untidy.with_unasked(RATE, DATA, items, rng, "before") for rng in generators(60)]
        rows = [Results(replay.last_build).rows("prevalence")[1] for replay in replays]
        assert {(row["label"], row["labels_used"]) for row in rows} == {("pos", 200 + len(items))}
        bounds[name] = np.array([(row["lower_bound"], row["upper_bound"]) for row in rows]).T
    assert is_within((truth < bounds["known"][0]) | (truth > bounds["known"][1]), 0.12)
    assert np.ptp(bounds["known"], axis=0).mean() < 0.4 * np.ptp(bounds["none"], axis=0).mean()


@pytest.mark.slow
def test_leaving_out_those_who_disagree_most_buys_no_certificate():
    data = flat(0)
    fresh, kept = (
        [
            untidy.after_leaving_out(settings_for(ACCURACY | contract, queue_size=400), data, 0.105, rng)
            for rng in generators(120)
        ]
        for contract in ({}, {"reuse_sample": True})
    )
    assert is_within(fresh, 0.1) and sum(fresh) < sum(kept)


@pytest.mark.parametrize("classes", [3, 20, 1000])
@pytest.mark.slow
def test_no_answer_chooses_the_labels_that_a_statement_names(classes):
    rng = np.random.default_rng(classes)
    truth, guess = rng.integers(classes, size=(2, 10_000)).astype(str)
    data = Labelled(
        np.arange(10_000).astype(str), np.where(rng.random(10_000) < 0.6, truth, guess), rng.random(10_000), truth
    )
    whole = dataset(llm=data)
    statements = [Run(RATE, whole, rng).play().outcomes[0].statement for rng in generators(60)]
    assert len({tuple(statement.split("'")[1::2]) for statement in statements}) == 1
    assert is_within([untidy.first_interval_misses(statement, data) for statement in statements], 0.12)
