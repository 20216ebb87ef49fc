"""`scope: dataset`: the exact calculation, the worst cases, and what users read."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest
from harness import synthetic
from harness.moving import Stream, renamed
from harness.simulated import Run, dataset, settings_for
from harness.synthetic import ACCURACY
from scipy import stats

import labelcert
from labelcert.stats.risk.checkpoints import Checkpoints, error_limits

FINISHED = ACCURACY | {"scope": "dataset"}


def is_false(wrong, order, checkpoints, limits, allowed, mends):
    """Whether any checkpoint passes a threshold that leaves too many errors. The items run from the surest down."""
    for size, limit in zip(checkpoints.sizes, limits, strict=True):
        sampled = order < size
        passes = (wrong & sampled).cumsum() <= limit
        if (passes & ((wrong & ~(sampled & mends)).cumsum() > allowed)).any():
            return True
    return False


@pytest.mark.parametrize("mends", [True, False])
def test_the_limits_are_the_greatest_that_keep_the_level_over_every_order(mends):
    checkpoints, wrong = Checkpoints(3, (2, 4), (0.5, 1.0)), np.ones(8, dtype=bool)
    orders = np.array([*{tuple(min(each, 4) // 2 * 2 for each in order) for order in itertools.permutations(range(8))}])

    def chance(limits):
        return np.mean([is_false(wrong, order, checkpoints, limits, 2, mends) for order in orders])

    for level in (0.1, 0.3, 0.6, 0.8):
        limits = error_limits(checkpoints, 2, 8, 2, level, mends=mends)
        assert chance(limits) <= level < chance(limits + np.array([0, 1]))


@pytest.mark.parametrize(("items", "allowed", "size"), [(2000, 100, 400), (10**7, 10**6, 3000), (500, 100, 300)])
def test_one_checkpoint_is_the_hypergeometric_test(items, allowed, size):
    errors = np.arange(size)
    passes = stats.hypergeom.cdf(errors, items, np.minimum(allowed + 1 + errors, items), size) <= 0.06
    assert error_limits(Checkpoints(size, (size,), (1.0,)), 1, items, allowed, 0.06).tolist() == [passes.argmin() - 1]


def test_a_look_at_every_checkpoint_spends_nearly_the_level_and_no_more():
    checkpoints, rng, runs = Checkpoints.planned(400, 3000, 300), np.random.default_rng(0), 6000
    limits, wrong = error_limits(checkpoints, 99, 3000, 300, 0.06), np.arange(3000) % 2 == 0
    rate = np.mean([is_false(wrong, rng.permutation(3000), checkpoints, limits, 300, True) for _ in range(runs)])
    assert 0.045 < rate <= 0.06 + 2 * np.sqrt(0.06 / runs)


def finish(run):
    """The share of wrong labels once people have labelled the rows for review, and the labels that people gave."""
    rows = run.table("labels")
    machine = [row for row in rows if row["decision"] == "machine"]
    return run.error_rate(machine) * len(machine) / len(rows), len(rows) - len(machine)


@pytest.mark.slow
def test_people_who_skip_the_errors_of_a_tied_model_finish_no_false_data_set():
    data = replace(synthetic.labelled(1000, error=lambda confidence: 0.3), confidence=np.arange(1000) % 2 / 2)
    left = []
    for seed in range(100):
        run = Stream([FINISHED], np.random.default_rng(seed), queue_size=400).add(data)
        skipped = data.item_id[(data.machine != data.truth) & (np.arange(1000) % 3 > 0)]
        run.truth, truth = run.truth | {("default", item): "" for item in skipped}, run.truth
        run.play()
        run.truth = truth
        left.append(finish(run)[0])
    assert np.mean(left) > 0.06 and np.mean(np.array(left) > 0.1) <= 0.1


def test_it_takes_less_work_than_certifying_the_kept_labels_and_counts_them_exactly():
    data, work = synthetic.labelled(6000, error=lambda confidence: 1.3 * (1 - confidence)), {}
    for scope in ("kept", "dataset"):
        run = Stream([FINISHED | {"scope": scope}], np.random.default_rng(0)).add(data)
        run.play()
        left, work[scope] = finish(run)
        certificate = run.certificate()
        above = [row for row in run.table("labels") if row["confidence"] >= certificate["threshold"]]
        assert (
            left <= 0.1 and certificate["items_kept"] == len(above) and "review" not in {r["decision"] for r in above}
        )
    assert work["dataset"] < 0.7 * work["kept"]
    assert "at most 10% of all 6,000 items" in certificate["statement"] and certificate["method"] == "dataset"


@pytest.mark.parametrize("confidence", [0.9, np.nan])
def test_a_tie_is_split_at_random(confidence):
    data = replace(synthetic.labelled(4000, error=lambda _: 0.17), confidence=np.full(4000, confidence))
    run = Stream([FINISHED], np.random.default_rng(1)).add(data)
    answers = run.play()
    (left, work), kept = finish(run), run.certificate()["items_kept"]
    assert left <= 0.1 and work < 2900 and 0 <= kept - (4000 - work) < answers
    assert "go to review" in run.certificate()["statement"]


@pytest.mark.parametrize("scope", ["kept", "dataset"])
@pytest.mark.slow
def test_the_reason_and_the_forecast_say_what_more_answers_would_save(scope):
    data = dataset(synthetic.labelled(100_000, error=lambda confidence: 1 - confidence))
    promised, saved = [], []
    for seed in range(4):
        run = Run(settings_for(FINISHED | {"scope": scope}, queue_size=2000), data, np.random.default_rng(seed)).play()
        before, (_, played) = run.decisions.certificates[0], run.played()[0]
        found = re.search(
            r"About (\S+) more answers should save about (\S+) reviews; raise labelcert_budget by \1", before.reason
        )
        answers, reviews = (int(number.replace(",", "")) for number in found.groups())
        assert 0 < max(row["expected_saving"] or 0 for row in played.rows("forecast")) <= 1.05 * (reviews - answers)
        run.settings = run.settings.model_copy(update={"budget": 400 + answers})
        promised.append(reviews)
        saved.append(run.play().decisions.certificates[0].items_kept - before.items_kept)
    assert 0.4 < sum(saved) / sum(promised) < 2.5


def test_it_stops_where_an_answer_saves_less_than_a_review():
    run = Run(settings_for(FINISHED, budget=20_000), dataset(synthetic.labelled(20_000, error=lambda _: 0.02))).play()
    certificate = run.decisions.certificates[0]
    assert certificate.coverage == 1 and len(run.answers) <= 300 and "more answers" not in certificate.reason


@pytest.mark.parametrize("size", [3, 7, 40])
def test_a_tiny_data_set_is_finished_too(size):
    run = Stream([FINISHED], np.random.default_rng(0)).add(synthetic.labelled(size, error=lambda _: 0.3))
    run.play()
    assert run.certificate()["status"] == "met" and finish(run)[0] <= 0.1


def test_late_rows_join_and_missing_answers_go_to_review():
    run = Stream([FINISHED | {"max_missing": 0.1}], np.random.default_rng(0), missing=0.04, budget=600)
    for name, size in (("a", 4000), ("b", 2000)):
        run.add(renamed(synthetic.labelled(size, error=lambda c: 1 - c, seed=size), name)).play()
    certificate = run.certificate()
    assert (certificate["status"], certificate["look"], certificate["items_in_frame"]) == ("met", 2, 6000)
    assert finish(run)[0] <= 0.1 and certificate["coverage"] > 0.6


def test_a_sample_that_was_drawn_elsewhere():
    data = synthetic.labelled(5000, error=lambda confidence: 1 - confidence)
    rows, answers = synthetic.predictions(data), synthetic.answers(data, data.item_id[:300], is_blind=True)
    labels = labelcert.certify(rows, answers, error=0.1, scope="dataset", table="labels")
    truth, machine = synthetic.truth_of(data), [row for row in labels if row["decision"] == "machine"]
    assert len(machine) > 2800 and sum(row["label"] != truth[row["item_id"]] for row in machine) <= 500
