"""Reports week after week, by segment and by weight."""

import numpy as np
import pytest
from harness import synthetic
from harness.synthetic import ACCURACY, RATES

pytestmark = pytest.mark.slow


def week(number, error=0.01, size=1500):
    return synthetic.labelled(size, error=lambda confidence: error, seed=number, prefix=f"w{number}-")


def test_certificates_carry_over_until_a_period_breaks_them(project):
    weeks = {9: week(9), 10: week(10), 11: week(11, error=0.4), 12: week(12)}

    def load(*numbers):
        project.load("predictions", [row for n in numbers for row in synthetic.predictions(weeks[n], period=n)])
        project.answers = []
        return project.add_answers(answer for n in numbers[:-1] for answer in synthetic.answers(weeks[n])).build()

    project.set(contracts=[ACCURACY, RATES])
    load(9, 10)
    assert [(row["period"], row["status"]) for row in project.table("certificates")] == [("9", "met")] * 2
    filling = project.table("labels", period="10")
    assert len(filling) == 1500 and {(row["decision"], row["label"]) for row in filling} == {("provisional", None)}
    assert {row["machine_label"] for row in filling} == {"pos", "neg"}

    load(9, 10, 11, 12)
    found = {
        row["period"]: (row["status"], row["look"], row["is_latest"])
        for row in project.table("certificates", contract_id="accuracy")
    }
    assert found == {"9": ("met", 1, False), "10": ("met", 1, False), "11": ("violated", 1, True)}
    assert {row["decision"] for row in project.table("labels", period="12")} == {"review"}
    changes = project.table("changes", label="pos")
    assert sorted((row["previous_period"], row["period"]) for row in changes) == [("10", "11"), ("9", "10")]
    assert len({frame["salt"] for frame in project.table("ledger_frames")}) == 3

    certificates = project.table("certificates")
    assert project.set(closed_before=11).build().table("certificates") == certificates
    assert {row["period"] for row in project.table("int_slices")} == {"11", "12"}


@pytest.mark.spark
def test_a_truncated_timestamp_is_the_same_period_as_its_date(project):
    project.load("predictions", synthetic.predictions(week(1, size=300), seen_at="2026-01-07 09:30:00"))
    project.models["weekly.sql"] = (
        "select *, date_trunc('week', cast(seen_at as timestamp)) as period from {{ source('raw', 'predictions') }}"
    )
    project.set(predictions="{{ ref('weekly') }}", contracts=[RATES], periods_complete=True).build()
    assert project.certificate("rates")["period"] == "2026-01-05"


def test_a_long_history_is_not_opened_unannounced(project):
    rows = [row for n in range(1, 31) for row in synthetic.predictions(week(n, size=100), period=f"2026-01-{n:02}")]
    project.load("predictions", rows).set(contracts=[RATES], periods_complete=True).build()
    assert sorted(row["period"][-2:] for row in project.table("certificates")) == ["26", "27", "28", "29", "30"]
    assert any("since: '2026-01-01'" in warning for warning in project.warnings)
    project.set(contracts=[RATES, RATES | {"id": "longer", "since": "2026-01-11"}]).build().build()
    assert len(project.table("certificates", contract_id="rates")) == 5
    assert (
        len(project.table("certificates", contract_id="longer"))
        == 20
        == len({row["period"] for row in project.table("queue")})
    )


@pytest.mark.postgres
@pytest.mark.spark
def test_segments_weights_and_scores_are_exact_when_everything_is_answered(project):
    data, rng = synthetic.labelled(400), np.random.default_rng(0)
    views = np.floor(rng.pareto(1.2, 400) * 10)
    country = rng.choice(["it's", "DE", ""], 400, p=[0.6, 0.3, 0.1])
    items = [
        {"item_id": item, "country": str(place) or None, "views": int(weight)}
        for item, place, weight in zip(data.item_id, country, views, strict=True)
    ]
    stars, true_stars = rng.integers(1, 6, (2, 400))
    rows, answers = synthetic.predictions(data, task="posts"), synthetic.answers(data, task="posts")
    rows += [row | {"task": "stars", "label": str(score)} for row, score in zip(rows, stars, strict=True)]
    answers += [row | {"task": "stars", "label": f"{score}.0"} for row, score in zip(answers, true_stars, strict=True)]
    contracts = [
        RATES | {"id": "segments", "task": "posts", "segment_by": ["country"], "sample_size": 400},
        RATES | {"id": "views", "task": "posts", "weight": "views", "sample_size": 400},
        RATES | {"id": "stars", "task": "stars", "score_range": [1, 5]},
    ]
    project.load("predictions", rows).load("items", items).add_answers(answers).set(contracts=contracts).build()

    is_positive = data.truth == "pos"
    expected = {f"country={name or '(null)'}": is_positive[country == name].mean() for name in set(country)}
    found = project.table("prevalence", contract_id="segments", label="pos")
    assert {row["segment"]: row["estimate"] for row in found} == pytest.approx(expected | {"all": is_positive.mean()})
    (weighted,) = project.table("prevalence", contract_id="views", label="pos")
    assert [weighted["lower_bound"], weighted["upper_bound"]] == pytest.approx(
        [np.average(is_positive, weights=views)] * 2
    )
    assert weighted["machine_rate"] == pytest.approx(np.average(data.machine == "pos", weights=views))
    (mean,) = project.table("prevalence", contract_id="stars")
    assert (mean["estimate"], mean["machine_rate"]) == pytest.approx((true_stars.mean(), stars.mean()))
    (quality,) = project.table("precision_recall", contract_id="segments", label="pos")
    assert quality["precision_estimate"] == pytest.approx(is_positive[data.machine == "pos"].mean())
    assert len({frame["salt"] for frame in project.table("ledger_frames", task="posts")}) == 1


def test_thousands_of_segments_are_reported_or_refused(project):
    data = synthetic.labelled(6000)
    items = [{"item_id": item, "few": n % 2000, "many": n} for n, item in enumerate(data.item_id)]
    project.load("predictions", synthetic.predictions(data)).load("items", items)
    assert "the limit is 5000" in project.set(contracts=[RATES | {"segment_by": "many"}]).refusal()
    project.set(contracts=[RATES | {"segment_by": "few"}]).build()
    assert len(project.table("prevalence", label="pos", status="insufficient")) == 2001
