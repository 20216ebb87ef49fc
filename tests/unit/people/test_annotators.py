import numpy as np
import pytest
from scipy import stats
from unit.people.studies import assert_fits, noisy

from labelcert.contracts.diagnostics import anchoring_row, annotator_rows


def flags(rng, accuracy, per_item, items, with_gold=False):
    """Who is flagged when random people of these accuracies answer each item."""
    truth = rng.integers(3, size=items)
    person = rng.random((items, len(accuracy))).argsort(axis=1)[:, :per_item]
    said = noisy(rng, truth[:, None], np.array(accuracy)[person])
    answers = [
        (str(item), f"p{who:02}", str(label))
        for item in range(items)
        for who, label in zip(person[item].tolist(), said[item].tolist(), strict=True)
    ]
    gold = {str(item): str(label) for item, label in enumerate(truth.tolist())} if with_gold else {}
    return [row["is_flagged"] for row in annotator_rows(answers, gold, 0.9)]


DESIGNS = [(3, 150, False), (2, 300, False), (1, 200, True)]


@pytest.mark.parametrize("design", DESIGNS)
def test_a_planted_guesser_is_flagged_and_the_others_rarely_are(design):
    rng = np.random.default_rng(0)
    rate = np.mean([flags(rng, [1 / 3] + [0.9] * 4, *design) for _ in range(60)], axis=0)
    assert rate[0] >= 0.9
    assert rate[1:].max() <= 0.02


@pytest.mark.parametrize("design", [*DESIGNS, (2, 20, True)])
def test_among_many_people_who_are_alike_hardly_any_is_flagged(design):
    rng = np.random.default_rng(1)
    assert np.mean([any(flags(rng, [0.8] * 15, *design)) for _ in range(60)]) <= 0.1


def test_the_flag_is_corrected_for_the_number_of_people():
    def is_flagged(others):
        answers = [(str(item), "a", "x" if item < 13 else "y") for item in range(20)]
        answers += [(str(item), f"p{item % others}", "x" if item % 10 else "y") for item in range(20, 1020)]
        return annotator_rows(answers, {str(item): "x" for item in range(1020)}, 0.8)[0]["is_flagged"]

    assert is_flagged(others=1) and not is_flagged(others=49)


def test_hard_items_do_not_count_against_the_one_who_got_them():
    easy = [(f"easy{item}", name, "x") for item in range(200) for name in "abc"]
    hard = [(f"hard{item}", name, name) for item in range(200) for name in "abd"]
    assert not any(row["is_flagged"] for row in annotator_rows(easy + hard, {}, 0.9))


def test_two_people_who_differ_cannot_be_told_apart():
    rows = annotator_rows([(str(item), name, name) for item in range(100) for name in "ab"], {}, 0.9)
    assert [(row["agreement"], row["is_flagged"]) for row in rows] == [(0, False)] * 2


def test_counts_and_rates():
    answers = [("1", "a", "x"), ("1", "b", "x"), ("1", "c", "y"), ("2", "a", "y"), ("2", "b", "y"), ("3", "a", "x")]
    answers += [("3", "b", None), ("3", "d", None), ("1", "a", "y")]
    rows = annotator_rows(answers, {"1": "x", "3": "y"}, 0.9)
    assert_fits("annotators", rows)
    names = ("annotator_id", "answers", "skips", "shared_items", "agreement", "gold_items", "gold_accuracy")
    assert [tuple(row[name] for name in names) for row in rows] == [
        ("a", 3, 0, 2, 0.75, 2, 0.5),
        ("b", 2, 1, 2, 0.75, 1, 1),
        ("c", 1, 0, 1, 0, 1, 0),
        ("d", 0, 1, 0, None, 0, None),
    ]


def test_no_answers_and_only_skips():
    assert annotator_rows([], {"1": "x"}, 0.9) == []
    assert annotator_rows([("1", "a", None)], {}, 0.9)[0]["skips"] == 1


def test_anchoring_gives_exact_intervals_and_the_difference():
    row = anchoring_row(100, 70, 50, 50, 0.9)
    assert_fits("anchoring", [row])
    for name, test in (("blind_rate", stats.binomtest(70, 100)), ("non_blind_rate", stats.binomtest(50, 50))):
        assert (row[f"{name}_lower_bound"], row[f"{name}_upper_bound"]) == pytest.approx(tuple(test.proportion_ci(0.9)))
    assert row["difference"] == pytest.approx(0.3)
    assert anchoring_row(0, 0, 1, 1, 0.9)["difference"] is None


def test_the_interval_of_the_anchoring_difference_covers():
    rows = [anchoring_row(20, blind, 10, other, 0.9) for blind in range(21) for other in range(11)]
    lower, upper = (np.array([row[f"difference_{end}_bound"] for row in rows]) for end in ("lower", "upper"))
    for blind in np.linspace(0.02, 0.98, 9):
        for other in np.linspace(0.02, 0.98, 9):
            mass = np.outer(stats.binom.pmf(range(21), 20, blind), stats.binom.pmf(range(11), 10, other)).ravel()
            assert mass[(lower <= other - blind) & (other - blind <= upper)].sum() >= 0.9
