"""Certificates over time."""

import json
from dataclasses import replace

import numpy as np
import pytest
from unit.risk.frames import CONTRACT, first_answered, frame, play, rising, skipping, terms_for

from labelcert import risk
from labelcert.risk.precedent import Kept

STEADY = frame(20_000, rising(0.05), levels=25)
EARLIER = risk.Precedent((Kept(None, float(STEADY.cells.cuts[19]), 250, 14),))


def test_a_precedent_survives_strict_json():
    precedent = risk.Precedent((Kept('it\'s "a" 日本語', 0.1 + 0.2, 10, 1), Kept(None, -np.inf, 50, 0)))
    json.loads(precedent.to_json(), parse_constant=pytest.fail)
    assert risk.Precedent.from_json(precedent.to_json()) == precedent


def test_a_steady_model_is_certified_again_on_fewer_answers():
    firsts = [run for seed in range(30) if (run := play(STEADY, terms_for(400), seed)).last.kept]
    seconds = [
        play(STEADY, terms_for(400), 100 + seed, anchor=run.last.precedent, previous=run.last.precedent)
        for seed, run in enumerate(firsts)
    ]
    assert sum(run.last.coverage for run in seconds) >= 0.93 * sum(run.last.coverage for run in firsts)
    assert sum(run.spent[-1] for run in seconds) <= 0.75 * sum(run.spent[-1] for run in firsts)


@pytest.mark.parametrize("anchor", [EARLIER, None])
def test_twice_the_target_is_violated_within_the_budget(anchor):
    worse = frame(20_000, lambda doubt: 0.05 + 0.375 * doubt, levels=25)
    outcomes = [play(worse, terms_for(400), seed, anchor=anchor, previous=EARLIER).last for seed in range(40)]
    violated = [outcome for outcome in outcomes if outcome.status == "violated"]
    assert len(violated) >= 0.9 * len(outcomes)
    for outcome in violated:
        assert (outcome.kept, outcome.coverage, outcome.precedent, len(outcome.wants)) == ({}, 0, None, 0)
        assert not any(row["certified"] for row in outcome.tables["thresholds"])


def test_a_model_at_the_target_is_seldom_violated():
    population, terms = frame(5000, lambda _: 0.1, levels=1), terms_for(400)
    previous = risk.Precedent((Kept(None, 1.0, 200, 10),))
    pools = (first_answered(population, CONTRACT, terms, 400, seed) for seed in range(300))
    statuses = [risk.evaluate(CONTRACT, population.cells, pool, terms, previous=previous).status for pool in pools]
    assert 0 < statuses.count("violated") <= 30


def test_skips_count_for_the_machine_in_a_violation():
    pool = skipping(first_answered(STEADY, CONTRACT, terms_for(400), 0), np.arange(300))
    assert risk.evaluate(CONTRACT, STEADY.cells, pool, terms_for(400), previous=EARLIER).status == "insufficient"


def test_only_the_anchor_steers_the_test_and_only_from_a_cut():
    pool = first_answered(STEADY, CONTRACT, terms_for(400), 200)

    def tested(**periods):
        return risk.evaluate(CONTRACT, STEADY.cells, pool, terms_for(400), **periods).tables["thresholds"]

    assert tested(previous=EARLIER) == tested() == tested(anchor=risk.Precedent((Kept(None, 0.123, 250, 14),)))
    assert tested(anchor=EARLIER) != tested()


def test_one_broken_label_violates_a_per_class_certificate():
    contract, population = replace(CONTRACT, per_class=True), frame(6000, lambda _: 0, classes=2, levels=1)
    previous = play(population, terms_for(400), 0, contract).last.precedent
    pool = first_answered(population, contract, terms_for(400), 200)
    pool.human[:200] = 0
    outcome = risk.evaluate(contract, population.cells, pool, terms_for(400), previous=previous)
    assert outcome.status == "violated"
    assert "labelled '1' with confidence of at least 1," in outcome.reason
