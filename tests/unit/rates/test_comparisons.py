"""`kind: compare`, the differences between segments, and the agreement of versions."""

from dataclasses import replace

import numpy as np
import pytest
from harness import synthetic
from harness.simulated import Run, dataset, settings_for
from harness.synthetic import RATES
from unit.rates.frames import assert_coverage

from labelcert import InputError, Study

WHICH = {"id": "which", "kind": "compare", "source": ["a", "b"]}
PROMPTS = {"id": "which", "kind": "compare", "prompt_version": ["v1", "v2"]}
SIZE = 3000
FIRST = synthetic.labelled(SIZE, error=lambda _: 0.1)
TRUTH = synthetic.truth_of(FIRST)


def judge(error, seed=1):
    return synthetic.labelled(SIZE, lambda _: error, seed, truth=FIRST.truth)


def flipped(data, items):
    machine = data.machine.copy()
    machine[items] = np.where(machine[items] == "pos", "neg", "pos")
    return replace(data, machine=machine)


def rows_of(**sources):
    return [row for name, data in sources.items() for row in synthetic.predictions(data, source=name)]


def lead(first, other, items=slice(None)):
    return np.mean(((first.machine == first.truth) * 1 - (other.machine == other.truth))[items])


def played(study, truth=TRUTH):
    while queue := study.table("queue"):
        study.add_answers(answers([row["item_id"] for row in queue], truth))
    return study


def answers(items, truth=TRUTH, *, is_blind=True):
    return [{"item_id": item, "label": truth[item], "annotator_id": "x", "is_blind": is_blind} for item in items]


def only(study, table="comparisons"):
    (row,) = study.table(table)
    return row


def test_the_queue_is_blind_and_asks_only_where_they_differ():
    other = judge(0.25)
    study = Study(rows_of(a=FIRST, b=other), [WHICH], budget=200, queue_size=200)
    queue, differing = study.table("queue"), set(FIRST.item_id[FIRST.machine != other.machine])
    assert len(queue) == 200 and {row["item_id"] for row in queue} <= differing
    assert not {"label", "confidence", "source"} & set(queue[0])
    assert only(study)["estimate"] is None and only(study)["items_differing"] == len(differing)

    row = only(played(study))
    assert row["lower_bound"] < lead(FIRST, other) < row["upper_bound"] and row["is_clear"]
    assert row["labels_used"] == 200 and "The clearly better one is a" in only(study, "certificates")["statement"]


def test_with_every_difference_answered_the_lead_is_exact():
    other = flipped(FIRST, np.arange(7))
    row = only(played(Study(rows_of(a=FIRST, b=other), [WHICH])))
    assert row["labels_used"] == 7
    assert [row[name] for name in ("lower_bound", "estimate", "upper_bound")] == pytest.approx([lead(FIRST, other)] * 3)


def test_sources_that_never_differ_need_no_answer():
    shouted = replace(FIRST, machine=np.char.add(np.char.upper(FIRST.machine), "."))
    study = Study(rows_of(a=FIRST, b=shouted), [WHICH])
    row, certificate = only(study), only(study, "certificates")
    assert (row["estimate"], row["lower_bound"], row["upper_bound"], row["is_clear"]) == (0, 0, 0, False)
    assert not study.table("queue") and certificate["status"] == "met" and "never differ" in certificate["reason"]


def test_only_the_items_that_both_have_labelled_are_compared():
    other = judge(0.25)
    study = played(Study(rows_of(a=FIRST.take(slice(300)), b=other.take(slice(100, None))), [WHICH]))
    assert only(study)["items"] == 200 and only(study)["estimate"] == pytest.approx(lead(FIRST, other, slice(100, 300)))
    reason = only(study, "certificates")["reason"]
    assert "100 of a's items" in reason and "b has more rows than a" in reason

    apart = only(Study(rows_of(a=FIRST.take(slice(100)), b=other.take(slice(100, None))), [WHICH]), "certificates")
    assert apart["status"] == "infeasible" and "no item in common" in apart["reason"]


def test_an_abstention_counts_against_its_source():
    silent = replace(FIRST, machine=np.where(np.arange(SIZE) < 50, "", FIRST.machine))
    for sources, sign in (({"a": FIRST, "b": silent}, 1), ({"a": silent, "b": FIRST}, -1)):
        assert only(played(Study(rows_of(**sources), [WHICH])))["estimate"] == pytest.approx(sign * lead(FIRST, silent))


def test_labels_that_only_a_rival_gives_are_told_apart():
    names = np.array([f"label {n % 40}" for n in range(200)])
    first = replace(FIRST.take(slice(200)), machine=np.full(200, "label 0"), truth=names)
    other = replace(first, machine=np.where(np.arange(200) < 150, names, np.roll(names, 1)))
    study = played(Study(rows_of(a=first, b=other), [WHICH]), synthetic.truth_of(first))
    assert only(study)["estimate"] == pytest.approx(5 / 200 - 150 / 200)


def test_a_version_with_other_words_is_refused_and_not_called_worse():
    reworded = replace(FIRST, machine=np.where(FIRST.machine == "pos", "good", "bad"))
    with pytest.raises(InputError, match=r"share no label.*llm \(prompt v2\) says 'bad', 'good'"):
        played(Study(versions(v1=FIRST, v2=reworded), [PROMPTS]))


def test_a_rival_that_is_loaded_late_is_waited_for():
    other = judge(0.25)
    rows = [row | {"period": "1"} for row in rows_of(a=FIRST, b=other)]
    study = Study(rows + synthetic.predictions(FIRST, source="a", period="2"), [WHICH], periods_complete=True)
    assert "b has labelled no item of this period" in str(study.table("certificates"))

    study = Study(rows_of(a=FIRST, b=other.take(slice(500))), [WHICH])
    study.add_predictions(rows_of(b=other.take(slice(500, None))))
    assert only(study)["items"] == SIZE


def test_a_rival_whose_ids_are_mended_is_frozen_again():
    other = judge(0.25)
    study = Study(rows_of(a=FIRST, b=replace(other, item_id=other.item_id + "x")), [WHICH])
    study.update(predictions=rows_of(a=FIRST, b=other))
    assert only(study)["items"] == SIZE


def test_late_rows_are_topped_up_only_if_both_have_them():
    other, early, late = judge(0.25), slice(2000), slice(2000, None)

    def begun():
        return played(Study(rows_of(a=FIRST.take(early), b=other.take(early)), [WHICH], budget=100))

    (study := begun()).add_predictions(rows_of(a=FIRST.take(late), b=other.take(late)))
    assert (only(played(study))["items"], only(study)["status"]) == (SIZE, "met")
    study.update(predictions=rows_of(a=FIRST, b=judge(0.02)))
    assert only(study)["status"] == "stale"

    (study := begun()).add_predictions(rows_of(a=FIRST.take(late)))
    study.add_predictions(rows_of(b=other.take(late)))
    assert "b had labelled only some" in only(study, "certificates")["reason"]
    study.update(contracts=[WHICH | {"frame": 2}], budget=300)
    assert (only(played(study))["items"], only(study)["status"]) == (SIZE, "met")


def test_a_rival_may_not_change_under_its_version():
    study = played(Study(rows_of(a=FIRST, b=judge(0.25)), [WHICH], budget=50))
    study.update(predictions=rows_of(a=FIRST, b=judge(0.02)))
    certificate = only(study, "certificates")
    assert certificate["status"] == "stale" and "labels of b have changed" in certificate["reason"]
    assert only(study)["estimate"] is None


@pytest.mark.parametrize("change", [{"closed_before": "2"}, {"predictions": []}])
def test_a_period_whose_predictions_are_closed_or_gone_keeps_its_result(change):
    rows = [row | {"period": "1"} for row in rows_of(a=FIRST, b=judge(0.25))]
    study = played(Study(rows, [WHICH], budget=50, periods_complete=True))
    before = only(study), only(study, "certificates")
    study.update(**change)
    assert (only(study), only(study, "certificates")) == before and before[0]["status"] == "met"


def test_a_new_version_of_the_first_labeller_is_compared_afresh():
    study = played(Study(rows_of(a=FIRST, b=judge(0.25)), [WHICH], budget=SIZE))
    newer, rival = judge(0.4, seed=2), judge(0.25)
    study.update(predictions=synthetic.predictions(newer, source="a", prompt_version="v2") + rows_of(b=rival))
    assert only(played(study))["estimate"] == pytest.approx(lead(newer, rival))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"source": "a"}, "takes a list of 2"),
        ({"source": ["a", "a"]}, "with itself"),
        ({"prompt_version": ["1", "2", "3"]}, "same length"),
        ({"source": ["a", "c"]}, "'c'"),
        ({"window": 3}, "no window"),
    ],
)
def test_a_wrong_contract_says_what_to_change(change, message):
    with pytest.raises(InputError, match=message):
        Study(rows_of(a=FIRST, b=FIRST), [WHICH | change])


def _sometimes(data, every, value, column):
    return replace(data, **{column: np.where(np.arange(SIZE) % every == 0, value, getattr(data, column))})


WRONG = np.flatnonzero(FIRST.machine != FIRST.truth)
RIGHT = np.flatnonzero(FIRST.machine == FIRST.truth)
CASES = {
    "equal": {"a": FIRST, "b": flipped(FIRST, np.r_[WRONG[:250], RIGHT[:250]])},
    "almost never differ": {"a": FIRST, "b": flipped(FIRST, np.r_[WRONG[:20], RIGHT[:50]])},
    "one nearly always wins": {"a": FIRST, "b": flipped(FIRST, np.r_[WRONG[:20], RIGHT[:600]])},
    "abstentions": {"a": _sometimes(FIRST, 9, "", "machine"), "b": _sometimes(judge(0.1), 7, "", "machine")},
    "skips": {"a": _sometimes(FIRST, 30, "", "truth"), "b": _sometimes(judge(0.12), 30, "", "truth")},
    "four sources": {"a": FIRST, "b": judge(0.1), "c": judge(0.1, 2), "d": judge(0.2, 3)},
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_intervals_cover_together(case):
    data, contract = dataset(**CASES[case]), WHICH | {"source": list(CASES[case])}
    runs = (Run(settings_for(contract, budget=50), data, np.random.default_rng(seed)).play() for seed in range(150))
    found = [(run.status, run.measures()["coverage"]) for run in runs]
    assert {status for status, _ in found} == {"met"}
    assert_coverage([covers for _, covers in found])


def versions(**data):
    return [row for name, own in data.items() for row in synthetic.predictions(own, prompt_version=name)]


@pytest.mark.slow
def test_a_version_that_was_tuned_on_the_answers_is_not_called_better():
    """The second is right on every item that the first comparison asked about, and no better elsewhere."""
    second, called_better = CASES["equal"]["b"], []
    for seed in range(40):
        study = played(Study(versions(v1=FIRST, v2=second), [PROMPTS], budget=100, seed=str(seed)))
        seen = np.isin(FIRST.item_id, [row["item_id"] for row in study.table("sample")])
        tuned = replace(second, machine=np.where(seen, FIRST.truth, second.machine))
        contracts = [PROMPTS | {"prompt_version": ["v3", "v1"]}]
        study.update(predictions=versions(v1=FIRST, v3=tuned), contracts=contracts, budget=200)
        row = only(played(study))
        assert row["items"] == SIZE
        called_better.append(row["lower_bound"] > 0)
    assert np.mean(called_better) <= 0.1


def test_an_earlier_comparison_does_not_flatter_its_labellers():
    """It asks about most of the first one's errors, so on the other items that one beats a better version."""
    better = judge(0.06, 2)
    study = played(Study(versions(v1=FIRST, v2=judge(0.11), v3=better), [PROMPTS]))
    study.update(contracts=[PROMPTS | {"prompt_version": ["v1", "v3"]}], budget=800)
    row = only(played(study))
    assert row["lower_bound"] <= lead(FIRST, better) <= row["upper_bound"] and row["estimate"] < 0


@pytest.mark.parametrize("is_later", [False, True])
def test_disputed_items_do_not_mislead_another_contract(is_later):
    accuracy = synthetic.ACCURACY | {"source": "a", "error": 0.2}
    for seed in range(3):
        study = Study(rows_of(a=FIRST, b=judge(0.2)), [WHICH] + [accuracy] * (not is_later), budget=600, seed=str(seed))
        played(study).update(contracts=[WHICH, accuracy], budget=1200)
        assert {row["status"] for row in played(study).table("certificates")} == {"met"}


def test_versions_show_their_agreement_and_spend_nothing():
    pinned = RATES | {"prompt_version": "v1"}
    study = played(Study(versions(v1=FIRST), [pinned], budget=100))
    before = [study.table(name) for name in ("certificates", "sample")]
    asked = np.isin(FIRST.item_id, [row["item_id"] for row in study.table("sample")])
    second, third = judge(0.3).take(asked), judge(0.05)
    study.update(predictions=versions(v1=FIRST, v2=second))
    study.update(predictions=versions(v1=FIRST, v3=third))

    found = {row["prompt_version"]: row for row in study.table("versions")}
    for name, data in (("v1", FIRST.take(asked)), ("v2", second), ("v3", third.take(asked))):
        assert found[name]["agreement"] == pytest.approx(np.mean(data.machine == data.truth))
        assert (found[name]["is_current"], found[name]["is_certified"]) == (name != "v2", False)
    assert not study.table("queue") and [study.table(name) for name in ("certificates", "sample")] == before


def _systems(rates):
    """Two systems' outputs, with these shares of `pos`, and a judge that favours the first."""
    rng, is_first = np.random.default_rng(0), np.arange(SIZE) % 3 == 0
    truth = np.where(rng.random(SIZE) < np.where(is_first, *rates), "pos", "neg")
    data = synthetic.labelled(SIZE, lambda _: 0.1, truth=truth)
    data = replace(data, machine=np.where(is_first & (rng.random(SIZE) < 0.2), "pos", data.machine))
    items = [{"item_id": item, "system": "AB"[not own]} for item, own in zip(data.item_id, is_first, strict=True)]
    return data, items, np.mean(truth[is_first] == "pos") - np.mean(truth[~is_first] == "pos")


def differences(data, items, seed, budget=300):
    contract = RATES | {"segment_by": "system"}
    study = Study(synthetic.predictions(data), [contract], items, budget=budget, queue_size=budget, seed=str(seed))
    rows = played(study, synthetic.truth_of(data)).table("differences")
    return {row["segment"]: row for row in rows if row["label"] == "pos"}


def test_a_difference_reads_the_same_both_ways_round():
    data, items, truth = _systems((0.7, 0.4))
    one, other = differences(data, items, 0).values()
    assert (one["estimate"], one["lower_bound"]) == pytest.approx((-other["estimate"], -other["upper_bound"]))
    assert one["is_clear"] and one["estimate"] == pytest.approx(one["segment_rate"] - one["other_rate"])
    assert abs(one["estimate"]) == pytest.approx(truth, abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("rates", [(0.5, 0.5), (0.03, 0.01)])
def test_differences_cover(rates):
    data, items, truth = _systems(rates)
    rows = [differences(data, items, seed, budget=150)["system=A"] for seed in range(150)]
    assert_coverage([row["lower_bound"] <= truth <= row["upper_bound"] for row in rows])
