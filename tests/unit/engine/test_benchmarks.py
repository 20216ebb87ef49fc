"""The benchmark's own arithmetic, on which the published ratios rest."""

import importlib
from pathlib import Path

import numpy as np
import pytest
from harness.synthetic import labelled


@pytest.fixture
def benchmark_module(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3])
    return lambda name: importlib.import_module(f"benchmarks.{name}")


def test_the_goal_is_interpolated_between_a_curves_own_budgets(benchmark_module):
    risk = benchmark_module("risk")
    flawless = risk.Case("flawless", 0.1, labelled(100, error=lambda confidence: 0))
    assert risk.labels_to_goal(flawless, {100: 0.7, 400: 0.9}) == pytest.approx(200)
    assert risk.labels_to_goal(flawless, {100: 0.9}) == pytest.approx(100)
    assert risk.labels_to_goal(flawless, {100: 0.7}) == 3200


def test_the_one_shot_test_spends_its_level_and_no_more(benchmark_module):
    peer, rng = benchmark_module("peers.learn_then_test"), np.random.default_rng(0)
    grid, wrong = peer.Grid(np.linspace(0, 1, 20_000)), np.arange(20_000) % 10 == 0
    for certify in peer.SETTINGS.values():
        certified = [certify(grid, wrong, 0.1, rng.integers(20_000, size=400)) > 0 for _ in range(500)]
        assert 0.02 < np.mean(certified) < 0.13


def test_a_run_without_an_interval_does_not_cover(benchmark_module):
    found = benchmark_module("intervals").score([(0.25, 0.75), (None, None)], truth=0.5)
    assert (found.coverage, found.width) == (0.5, 0.5)


def test_each_copy_of_an_item_keeps_its_answer(benchmark_module):
    truth, partial = np.array(["a", "b", "c"]), np.array([None, "b", "c"])
    machine = {"full": truth.astype(object), "partial": partial}
    repeated = benchmark_module("repeated").Repeated(2, truth, machine, dict.fromkeys(machine, np.ones(3)))
    data = repeated.dataset(list(machine), periods=2)
    predictions = data.tables.predictions
    assert sorted(len(part.item) for part in predictions.parts.values()) == [4, 4, 6, 6]
    for part in predictions.parts.values():
        answers = [data.answers("default", item)[0].label for item in predictions.ids.texts[part.item]]
        assert answers == part.label.array().tolist()
