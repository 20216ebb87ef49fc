import numpy as np
import pytest
from harness.evaluated import Evaluated
from scipy import stats
from unit.people.studies import FIRST_LEVEL, MISSING, assert_fits, contract, noisy, parameters, study

from labelcert.errors import InputError
from labelcert.stats.frame import sampling_fraction


def run(data, size=None, level=FIRST_LEVEL, look=1, **settings):
    outcome = Evaluated(
        contract("alt_test", **settings), data.evidence, parameters(size or len(data.pool), level, look)
    )
    for table, rows in outcome.tables.items():
        assert_fits(table, rows)
    return outcome


def unanimous(size, wrong=0, people=3, **options):
    """People who all say 0, and a model that says 1 on the first `wrong` items."""
    return study((np.arange(size) < wrong) * 1, np.zeros((size, people), int), **options)


@pytest.mark.parametrize("scoring", ["accuracy", "rmse"])
def test_each_annotators_result_matches_the_definition(scoring):
    rng = np.random.default_rng(1)
    truth = rng.integers(5, size=120)
    machine, votes = noisy(rng, truth, 0.7, 5), noisy(rng, truth[:, None], np.full(5, 0.7), 5)
    votes[rng.random(votes.shape) < 0.35] = MISSING

    def merit(label, others):
        return np.mean(others == label) if scoring == "accuracy" else -np.sqrt(np.mean((others - label) ** 2))

    rows = run(study(machine, votes), scoring=scoring, sample="external").table("alt_test_annotators")
    assert len(rows) == 5
    for person, row in enumerate(rows):
        gaps = []
        for label, answers in zip(machine, votes, strict=True):
            others = np.delete(answers, person)
            if answers[person] != MISSING and len(others := others[others != MISSING]):
                gaps.append(np.sign(merit(answers[person], others) - merit(label, others)))
        assert row["shared_items"] == len(gaps)
        assert row["model_win_rate"] == pytest.approx(np.mean(np.array(gaps) <= 0))
        assert row["annotator_win_rate"] == pytest.approx(np.mean(np.array(gaps) >= 0))
        assert row["p_value"] == pytest.approx(stats.ttest_1samp(gaps, 0.1, alternative="less").pvalue)


def test_equal_distances_tie_despite_rounding():
    data = study([2] * 30, [[0, 1, 1]] * 30, labels=("0.1", "0.2", "0.3"))
    first = run(data, scoring="rmse").table("alt_test_annotators")[0]
    assert (first["model_win_rate"], first["annotator_win_rate"]) == (1, 1)


def test_agreement_on_every_item_passes_with_a_finite_p_value():
    outcome = run(unanimous(50))
    assert (outcome.status, outcome.labels_needed, outcome.labels_used) == ("met", 0, 50)
    assert outcome.table("alt_test_annotators")[0]["p_value"] == pytest.approx(0.9**50)
    assert "3 of 3" in outcome.statement and "false discovery rate" in outcome.statement
    assert "confidence" not in outcome.statement
    assert outcome.contract.facts(outcome.tables)[:2] == [
        ("Annotators tested", "3"),
        ("Winning rate, given the margin", "1"),
    ]


@pytest.mark.parametrize("size", [30, 50, 100])
def test_a_model_that_is_just_too_poor_passes_within_the_level(size):
    """People never differ, so their tests coincide: each leads by the model's error rate, which is the margin."""
    passes = [wrong for wrong in range(size // 8) if run(unanimous(size, wrong)).status == "met"]
    assert stats.binom.pmf(passes, size, 0.1).sum() <= FIRST_LEVEL


def test_false_discoveries_stay_within_the_level_among_noisy_people():
    """On two labels with three people of accuracy a, each leads a model of accuracy m by (a - m)(2a - 1)."""
    rng, margin, accuracy, runs = np.random.default_rng(2), 0.2, 0.9, 300
    false, leads = 0, []
    for _ in range(runs):
        truth = rng.integers(2, size=40)
        machine = noisy(rng, truth, accuracy - margin / (2 * accuracy - 1), 2)
        outcome = run(study(machine, noisy(rng, truth[:, None], np.full(3, accuracy), 2)), margin=margin)
        false += outcome.table("alt_test")[0]["confirmed_winning_rate"] > 0
        leads += [row["annotator_win_rate"] - row["model_win_rate"] for row in outcome.table("alt_test_annotators")]
    assert np.mean(leads) == pytest.approx(margin, abs=0.015)
    assert false / runs <= FIRST_LEVEL


def test_a_pass_by_the_t_test_alone_is_reported_but_not_certified():
    outcome = run(unanimous(30, wrong=1))
    assert (outcome.status, outcome.table("alt_test")[0]["winning_rate"]) == ("insufficient", 1)
    assert "0 of 3 annotators in an exact test (3 in the published t-test)" in outcome.reason


@pytest.mark.parametrize("scoring", ["accuracy", "rmse"])
def test_an_abstention_loses_even_where_people_all_differ(scoring):
    outcome = run(study([MISSING] * 40, [[0, 1, 2]] * 40), scoring=scoring)
    assert (outcome.status, outcome.table("alt_test")[0]["advantage_probability"]) == ("infeasible", 0)


def test_it_waits_for_the_whole_sample():
    outcome = run(unanimous(80, closed=~np.isin(np.arange(80), [3, 70])), size=60)
    assert (outcome.status, outcome.labels_needed, list(outcome.wants)) == ("insufficient", 1, [3])
    assert outcome.table("alt_test")[0]["winning_rate"] is None


def test_only_the_first_items_and_their_first_answers_count():
    rng = np.random.default_rng(3)
    machine, votes = rng.integers(2, size=90), rng.integers(2, size=(90, 5))
    assert run(study(machine, votes), size=60).tables == run(study(machine[:60], votes[:60, :3])).tables
    assert run(study(machine, votes), size=60, sample="external").table("alt_test")[0]["annotators_tested"] == 5


@pytest.mark.parametrize(
    ("votes", "words", "needed"),
    [
        ([[0, 0, MISSING]] * 60, "only two people have answered", 30),
        (np.tile(np.eye(3, dtype=int) - 1, (20, 1)), "no item has answers from two people", 30),
        ([[0, 0, 0]] * 25 + [[0, 0, MISSING]] * 35, "the third busiest has 25", 5),
        ([[MISSING] * 3] * 60, "nobody has answered", 30),
    ],
)
@pytest.mark.parametrize("sample", ["queue", "external"])
def test_it_says_what_is_missing(votes, words, needed, sample):
    data = study([0] * 60, votes)
    outcome = run(data, sample=sample)
    assert (outcome.status, outcome.labels_needed) == ("insufficient", needed)
    assert words in outcome.reason
    assert not contract("alt_test", sample="external").can_start(data.evidence)


def test_an_external_sample_is_ready_at_thirty_items_even_if_some_are_short():
    data = unanimous(30, closed=False)
    assert contract("alt_test", sample="external").can_start(data.evidence)
    outcome = run(data, sample="external", margin=0.2)
    assert (outcome.status, len(outcome.wants)) == ("met", 0)


def test_a_frame_under_thirty_items_is_infeasible():
    assert run(unanimous(1, frame_times=1)).status == "infeasible"


def test_text_labels_under_rmse_are_refused():
    with pytest.raises(InputError, match=r"contract 'c'.*'good'.*scoring: accuracy"):
        run(study([0] * 3, [[0, 0, 1]] * 3, labels=("1", "good")), scoring="rmse")


def test_the_stricter_of_fdr_and_the_level_applies():
    first, later = run(unanimous(60), fdr=0.05), run(unanimous(60), fdr=0.05, level=0.0152, look=2)
    assert (first.table("alt_test")[0]["fdr"], later.table("alt_test")[0]["fdr"]) == (0.05, 0.0152)
    assert "stricter" in later.reason and "stricter" not in first.reason


def test_the_forecast_is_a_sample_that_passes_the_next_look():
    outcome = run(unanimous(60, wrong=3))
    size = 60 + outcome.labels_needed
    assert outcome.status == "insufficient" and f"sample_size to about {size}" in outcome.reason
    assert run(unanimous(size, wrong=size // 20), level=FIRST_LEVEL / 4).status == "met"
    assert run(unanimous(size // 2, wrong=size // 40), level=FIRST_LEVEL / 4).status == "insufficient"


def test_failure_is_final_only_where_the_answers_or_the_frame_say_so():
    assert run(unanimous(60, wrong=20)).status == "infeasible"
    assert run(unanimous(60, wrong=3, frame_times=1)).status == "infeasible"
    doubtful = run(unanimous(60, wrong=7))
    assert (doubtful.status, doubtful.labels_needed) == ("insufficient", None)


def test_the_sampling_fraction_is_uniform():
    cells, queued = unanimous(50, wrong=5).cells, contract("alt_test")
    assert list(queued.sampling_fractions(cells, 100)) == [sampling_fraction(100, 50_000)] * 2
    assert list(queued.changed(sample="external").sampling_fractions(cells, 100)) == [1, 1]
