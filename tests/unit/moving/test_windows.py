"""Results over the last few periods."""

from dataclasses import replace

import numpy as np
import pytest
from harness import synthetic
from harness.moving import Stream, renamed
from harness.synthetic import ACCURACY, RATES

from labelcert import InputError, Study
from labelcert.stats.risk.previous import PreviousCertificate

DAILY = ACCURACY | {"window": 6}


def day(number, error=None, size=1000, seed=0):
    own = {} if error is None else {"error": lambda confidence: error}
    return renamed(synthetic.labelled(size, seed=[seed, number], **own), number)


def played(days, *contracts, **settings):
    run = Stream(list(contracts), np.random.default_rng(0), **settings)
    return run, [run.add(day(number), period=str(number)).play() for number in range(1, days + 1)]


def test_a_window_takes_a_small_top_up_and_routing_stays_steady():
    run, answers = played(7, DAILY, budget=200)
    last = run.certificate()
    assert (last["status"], last["first_period"], last["items_in_window"]) == ("met", "2", 6000)
    assert "in the 6 periods from 2 to 7" in last["statement"] and last["labels_used"] > 2 * answers[-1]
    assert answers[-1] <= 70 and last["coverage"] > 0.6

    run.add(day(8), period="8")
    cleared = {row["item_id"] for row in run.rows[7000:] if row["confidence"] >= last["threshold"]}
    while len(queue := run.queue()) > 1:
        assert cleared.isdisjoint(row["item_id"] for row in run.table("labels", decision="review"))
        run.answer(queue[: len(queue) // 2])
        if not run.queue():
            break
    run.play()
    assert not run.table("labels", decision="provisional")


def test_late_rows_and_a_fresh_frame_leave_later_windows_alone():
    run, _ = played(4, DAILY, budget=200)

    def later():
        return [(row["status"], row["look"], row["items_in_window"]) for row in run.table("certificates")[2:]]

    before = later()
    run.add(day(100, size=200), period="2").play()
    assert run.certificate(period="2")["look"] == 2 and later() == before
    changed = [row | {"confidence": 0.1} if row["item_id"] == "2-0" else row for row in run.rows]
    run.study.update(predictions=changed, contracts=[DAILY | {"frame": {"2": 2}}])
    run.play()
    assert later() == before and run.certificate(period="2")["status"] == "met"


def test_a_jump_is_violated_for_as_long_as_it_lasts():
    run, _ = played(5, DAILY, budget=200)
    for number, error in ((6, 0.4), (7, 0.4), (8, 0.01)):
        run.add(day(number, error), period=str(number)).play()
    assert [row["status"] for row in run.table("certificates")[5:7]] == ["violated"] * 2
    assert not run.table("labels", period="7", decision="machine") and run.certificate()["status"] != "violated"
    run.add(day(9), period="9", prompt_version="mended").play()
    assert (run.certificate()["status"], run.certificate()["first_period"]) == ("met", "9")


def test_a_violation_is_handed_on_where_nothing_was_certified_before():
    flagged = PreviousCertificate((), is_violated=True)
    assert PreviousCertificate.from_json(flagged.to_json()) == flagged


def test_answers_that_come_late_do_not_swell_the_queue():
    run, _ = played(6, DAILY, budget=200)
    for number in (7, 8, 9):
        run.add(day(number), period=str(number))
    assert len(run.queue()) <= 3 * 70 and run.table("labels", period="9", decision="provisional")
    assert all("nothing left" not in row["reason"] for row in run.table("certificates"))
    assert run.play() <= 3 * 80 and run.certificate()["status"] == "met"


def test_a_windowed_rate_costs_no_answer_and_weighs_its_periods():
    weekly = RATES | {"segment_by": "region"}
    runs = [
        Stream(own, np.random.default_rng(0), budget=100)
        for own in ([weekly], [weekly, weekly | {"id": "long", "window": 3}])
    ]
    for number, size in enumerate((500, 4000, 1000, 2000, 1000, 1000), start=1):
        data = day(number, size=size)
        items = [{"item_id": item, "region": n % 40 and "large"} for n, item in enumerate(data.item_id)]
        for run in runs:
            run.add(data, items, period=str(number)).play()
    assert runs[0].answers == run.answers

    def rates(contract, segment):
        return run.table("prevalence", contract_id=contract, segment=segment, label="pos")

    weeks, window = rates("rates", "all")[1:4], rates("long", "all")[3]
    shares = np.array([4000, 1000, 2000]) / 7000
    assert window["estimate"] == pytest.approx(shares @ [row["estimate"] for row in weeks]) and window["items"] == 7000
    errors = shares * [row["standard_error"] for row in weeks]
    assert window["standard_error"] == pytest.approx(np.sqrt(errors @ errors))
    small = [rates(contract, "region=0")[-1] for contract in ("rates", "long")]
    assert small[1]["labels_used"] > 2 * small[0]["labels_used"]
    changes = run.table("changes", contract_id="long", segment="all", label="pos")
    assert [(row["previous_period"], row["period"]) for row in changes] == [("1", "4"), ("2", "5"), ("3", "6")]

    run.study.update(predictions=[row | {"confidence": 0} if row["item_id"] == "3-0" else row for row in run.rows])
    assert [row["status"] for row in run.table("certificates", contract_id="long")] == ["met"] * 2 + ["stale"] * 3 + [
        "met"
    ]


@pytest.mark.parametrize(
    ("contract", "message"),
    [
        (ACCURACY | {"window": 0}, "give a number of periods"),
        (ACCURACY | {"window": True}, "give a number of periods"),
        (DAILY | {"method": "split"}, "window needs one source"),
        (DAILY | {"source": ["llm", "other"]}, "window needs one source"),
        (RATES | {"max_missing": 5}, "give a share such as 0.05"),
        (RATES | {"max_missing": 0.05, "sample": "external"}, "share of the queue's requests"),
        (RATES | {"frame": {"2": [3]}}, "give one name"),
    ],
)
def test_settings_that_do_not_fit_are_refused(contract, message):
    with pytest.raises(InputError, match=message):
        Study(synthetic.predictions(day(1, size=10)), [contract])


def test_an_alias_for_an_earlier_periods_answers_costs_the_window_a_look():
    run = Stream([DAILY], np.random.default_rng(0), budget=150, tasks={"default": {"labels": ["pos", "neg", "good"]}})
    first = day(1, 0.01)
    run.add(replace(first, truth=np.where(first.truth == "pos", "good", first.truth)), period="1").play()
    run.add(day(2, 0.01), period="2").play()
    assert run.certificate()["status"] != "met"
    run.study.update(tasks={"default": {"labels": ["pos", "neg"], "aliases": {"good": "pos"}}})
    assert run.certificate()["look"] == 2


@pytest.mark.slow
def test_a_window_that_is_just_over_the_target_passes_no_more_often_than_its_level():
    """The newest period is the cleanest, and has the fewest items, so a sample that leaned to it would pass."""
    days = []
    for number, (size, errors) in enumerate(((1500, 181), (1500, 160), (500, 10)), start=1):
        data = day(number, 0, size)
        other = np.where(data.machine == "pos", "neg", "pos")
        days.append(
            replace(data, truth=np.where(np.arange(size) < errors, other, data.machine), confidence=np.ones(size))
        )
    false = []
    for seed in range(150):
        run = Stream([DAILY], np.random.default_rng(seed), queue_size=200)
        for number, data in enumerate(days, start=1):
            run.add(data, period=str(number)).play()
        false.append(bool(run.table("certificate_history", period="3", status="met")))
    assert np.mean(false) <= 0.0608
