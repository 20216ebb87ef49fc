"""Comparisons of two sources against a uniform paired sample, and the coverage of comparisons and differences."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
from harness.simulated import Run, settings_for
from scipy import stats

from benchmarks.intervals import score
from benchmarks.repeated import Repeated
from benchmarks.risk import rows_of
from benchmarks.tables import show, with_means
from labelcert.contracts.outcome import Row
from labelcert.memory.results import Results
from labelcert.simulation.dataset import Dataset

DATA_SETS, ANSWERS, MAX_DIFFERING = ("yelp", "ferplus"), 200, 1 / 3
_COMPARE = {"id": "which", "kind": "compare", "source": ["a", "b"]}


def report(data: Path, runs: int) -> None:
    pairs = [pair for name in DATA_SETS for pair in _pairs(data / name)]
    show("Comparisons", with_means(_cost(name, pair, runs) for name, pair in pairs))
    show("Comparisons and differences in hard cases", _hard_cases(pairs[0][1], runs))


def _pairs(folder: Path) -> Iterator[tuple[str, Repeated]]:
    """Each two sources that differ on few enough items, as `a` and `b`."""
    sources = sorted({row["source"] for row in rows_of(folder / "predictions.csv")})
    items = Repeated.load(folder, sources, items=1)
    for a, b in combinations(sources, 2):
        if np.mean(items.machine[a] != items.machine[b]) < MAX_DIFFERING:
            machine, confidence = ({"a": each[a], "b": each[b]} for each in (items.machine, items.confidence))
            yield f"{folder.name}: {a}, {b}", replace(items, machine=machine, confidence=confidence)


def _leads(pair: Repeated) -> np.ndarray:
    return np.asarray((pair.machine["a"] == pair.truth) * 1 - (pair.machine["b"] == pair.truth))


def _bounds(data: Dataset, contract: Row, table: str, runs: int, answered: list[str], **where: str) -> list[tuple]:
    """`answered` are the items that people have answered before the first build."""
    settings, bounds = settings_for(contract, budget=ANSWERS, queue_size=ANSWERS), []
    for seed in range(runs):
        run = Run(settings, data, np.random.default_rng(seed)).answer_unasked(answered).play()
        (row,) = (row for row in Results(run.last_build).rows(table) if where.items() <= row.items())
        bounds.append((row["lower_bound"], row["upper_bound"]))
    return bounds


def _cost(name: str, pair: Repeated, runs: int) -> Row:
    """The uniform sample gets the normal interval with the true variance and the finite population correction."""
    leads = _leads(pair)
    ours = score(_bounds(pair.dataset("ab"), _COMPARE, "comparisons", runs, []), leads.mean())
    uniform = 1 / ((ours.width / 2 / stats.norm.ppf(0.95)) ** 2 / leads.var() + 1 / len(leads))
    return {
        "sources": name,
        "differ on": float(np.mean(pair.machine["a"] != pair.machine["b"])),
        "coverage": ours.coverage,
        "width": ours.width,
        "uniform answers ÷ labelcert's": float(uniform / ANSWERS),
    }


def _hard_cases(pair: Repeated, runs: int) -> Iterator[Row]:
    """Synthetic changes to a real pair."""
    a, b, truth, number = pair.machine["a"], pair.machine["b"], pair.truth, np.arange(len(pair.truth))
    leads = _leads(pair)
    surplus = np.flatnonzero(leads == np.sign(leads.sum()))[: abs(leads.sum())]
    equal = np.where(np.isin(number, surplus), a, b)
    cases = {
        "equal sources": replace(pair, machine={"a": a, "b": equal}),
        "a tenth of the differences": replace(pair, machine={"a": a, "b": np.where(number % 10, a, b)}),
        "abstentions": replace(pair, machine={"a": np.where(number % 9, a, ""), "b": np.where(number % 7, b, "")}),
        "3% skips": replace(pair, truth=np.where(number % 33, truth, "")),
    }
    for name, case in cases.items():
        bounds = _bounds(case.dataset("ab"), _COMPARE, "comparisons", runs, [])
        # A skipped item has a true label all the same, and the interval must hold whichever it is.
        yield _coverage(f"comparison, {name}", bounds, _leads(replace(case, truth=truth)).mean())

    seen = (leads == 0) & (a != truth)
    tuned = replace(pair, machine={"a": np.where(seen, truth, equal), "b": a})
    bounds = _bounds(tuned.dataset("ab"), _COMPARE, "comparisons", runs, list(map(str, number[seen])))
    yield _coverage("comparison, the first tuned on earlier answers and otherwise equal", bounds, 0.0)

    label, rates = truth[0], {"id": "rates", "kind": "ppi", "source": "a", "segment_by": "side"}
    splits = {"equal segments": number % 2 == 0, "the items that b gives the label, against the rest": b == label}
    for name, case in ({"": pair} | {f", {name}": cases[name] for name in ("abstentions", "3% skips")}).items():
        for split, is_first in splits.items():
            data, sides = case.dataset("a"), np.where(is_first, "first", "second").tolist()
            items = {"item_id": list(map(str, range(len(sides)))), "side": sides}
            data = type(data)(data.tables.adding(items=items))
            bounds = _bounds(data, rates, "differences", runs, [], label=label, segment="side=first")
            difference = np.mean(truth[is_first] == label) - np.mean(truth[~is_first] == label)
            yield _coverage(f"difference, {split}{name}", bounds, difference)


def _coverage(case: str, bounds: list[tuple], truth: float) -> Row:
    found = score(bounds, float(truth))
    above = float(np.mean([lower > 0 for lower, _ in bounds]))
    return {"case": case, "truth": float(truth), "coverage": found.coverage, "width": found.width, "above 0": above}
