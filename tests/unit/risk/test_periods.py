"""Certificates over time."""

import json

import numpy as np
import pytest
from unit.risk.frames import CONTRACT, evaluate, first_answered, frame, parameters_for, play, rising, skipping

from labelcert.stats.risk.previous import CertifiedThreshold, PreviousCertificate

STEADY = frame(20_000, rising(0.05), levels=25)
EARLIER = PreviousCertificate((CertifiedThreshold(None, float(STEADY.cells.cuts[19]), 250, 14),)).to_json()


def test_a_previous_certificate_survives_strict_json():
    certificate = PreviousCertificate(
        (CertifiedThreshold('it\'s "a" 日本語', 0.1 + 0.2, 10, 1), CertifiedThreshold(None, -np.inf, 50, 0))
    )
    json.loads(certificate.to_json(), parse_constant=pytest.fail)
    assert PreviousCertificate.from_json(certificate.to_json()) == certificate


def test_a_steady_model_is_certified_again_on_fewer_answers():
    firsts = [run for seed in range(30) if (run := play(STEADY, parameters_for(400), seed)).last.kept]
    seconds = [
        play(STEADY, parameters_for(400), 100 + seed, previous_at_start=run.last.summary, previous=run.last.summary)
        for seed, run in enumerate(firsts)
    ]
    assert sum(run.last.coverage for run in seconds) >= 0.93 * sum(run.last.coverage for run in firsts)
    assert sum(run.spent[-1] for run in seconds) <= 0.75 * sum(run.spent[-1] for run in firsts)


@pytest.mark.parametrize("at_start", [EARLIER, None])
def test_twice_the_target_is_violated_within_the_budget(at_start):
    worse = frame(20_000, lambda position: 0.05 + 0.375 * position, levels=25)
    outcomes = [
        play(worse, parameters_for(400), seed, previous_at_start=at_start, previous=EARLIER).last for seed in range(40)
    ]
    violated = [outcome for outcome in outcomes if outcome.status == "violated"]
    assert len(violated) >= 0.9 * len(outcomes)
    for outcome in violated:
        assert (outcome.kept, outcome.coverage, outcome.summary, len(outcome.wants)) == ({}, 0, None, 0)
        assert not any(row["certified"] for row in outcome.table("thresholds"))
        assert outcome.table("forecast") == []


def test_a_model_at_the_target_is_seldom_violated():
    population, parameters = frame(5000, lambda _: 0.1, levels=1), parameters_for(400)
    previous = PreviousCertificate((CertifiedThreshold(None, 1.0, 200, 10),)).to_json()
    pools = (first_answered(population, CONTRACT, parameters, 400, seed) for seed in range(300))
    statuses = [evaluate(CONTRACT, population.cells, pool, parameters, previous=previous).status for pool in pools]
    assert 0 < statuses.count("violated") <= 30


def test_skips_count_for_the_machine_in_a_violation():
    pool = skipping(first_answered(STEADY, CONTRACT, parameters_for(400), 0), np.arange(300))
    assert evaluate(CONTRACT, STEADY.cells, pool, parameters_for(400), previous=EARLIER).status == "insufficient"


def test_only_the_certificate_at_the_start_steers_the_test_and_only_from_a_cut():
    pool = first_answered(STEADY, CONTRACT, parameters_for(400), 200)

    def tested(**periods):
        return evaluate(CONTRACT, STEADY.cells, pool, parameters_for(400), **periods).table("thresholds")

    assert (
        tested(previous=EARLIER)
        == tested()
        == tested(previous_at_start=PreviousCertificate((CertifiedThreshold(None, 0.123, 250, 14),)).to_json())
    )
    assert tested(previous_at_start=EARLIER) != tested()


def test_one_broken_label_violates_a_per_class_certificate():
    contract, population = CONTRACT.changed(per_class=True), frame(6000, lambda _: 0, classes=2, levels=1)
    previous = play(population, parameters_for(400), 0, contract).last.summary
    pool = first_answered(population, contract, parameters_for(400), 200)
    pool.human[:200] = 0
    outcome = evaluate(contract, population.cells, pool, parameters_for(400), previous=previous)
    assert outcome.status == "violated"
    assert "labelled '1' with confidence of at least 1," in outcome.reason
