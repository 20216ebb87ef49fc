"""Coverage and width of labelcert's rates, beside ppi_py's and GLIDE's."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness.evaluated import Evaluated
from harness.population import Population
from scipy import special, stats

from benchmarks.intervals import Votes, narrowest, score
from benchmarks.peers import LEVEL, ppi_py
from benchmarks.peers.glide import Glide
from benchmarks.risk import rows_of
from benchmarks.tables import show, with_means
from labelcert.contracts.outcome import Evidence, Parameters, Row
from labelcert.contracts.rate import Rate

FRAME_SIZE = 200_000
"""Data are repeated to this size, so that the finite-population correction gives nothing."""
METHODS = ("aimed", "default", "ppi_py", "ppi_py soft", "GLIDE")


class Data(NamedTuple):
    machine: np.ndarray
    truth: np.ndarray
    confidence: np.ndarray


def load(folder: Path, source: str) -> Data:
    """One source's labels with each item's first human answer, repeated to FRAME_SIZE items or more."""
    truth = {row["item_id"]: row["label"] for row in reversed(rows_of(folder / "human_labels.csv"))}
    rows = [row for row in rows_of(folder / "predictions.csv") if row["source"] == source and row["item_id"] in truth]
    columns = zip(
        *((row["label"], truth[row["item_id"]], float(row["confidence"] or "nan")) for row in rows), strict=True
    )
    return Data(*(np.tile(column, -(-FRAME_SIZE // len(rows))) for column in columns))


def outcomes(population: Population, size: int, runs: int, seed: int = 0, **settings) -> Iterator[Evaluated]:
    """A contract's outcome on fresh random orders, each with its whole sample answered."""
    contract, parameters = Rate(id="rates", **settings), Parameters(LEVEL, size, size, size)
    rng, fractions = (
        np.random.default_rng([seed, 1]),
        contract.sampling_fractions(population.cells, parameters.sample_size),
    )
    for _ in range(runs):
        pool, items = population.draw(rng, fractions)
        yield Evaluated(
            contract, Evidence(population.cells, population.answer(pool, items, np.arange(len(pool)))), parameters
        )


def interval_cases(data: Path, cases: Path, glide: Glide, runs: int) -> Iterator[Row]:
    """Each case's coverage and mean width: ours with and without `labels`, and the peers'."""
    for case in rows_of(cases):
        items, label, size = load(data / case["data_set"], case["source"]), case["label"], int(case["labels"])
        population, votes = Population.of(*items), Votes.of(label, items.truth, [items.machine], [items.confidence])
        aimed, default = (
            score(_overall(outcomes(population, size, runs, **settings), label), votes.human.mean())
            for settings in ({"labels": (label,)}, {})
        )
        (hard, soft), best = ppi_py.measure(votes, size, runs), glide.measure(votes, size, -(-runs // 5))
        row = {"case": f"{case['data_set']}, {label}", "answers": size}
        for name, found in zip(METHODS, (aimed, default, hard, soft, best), strict=True):
            row |= {f"{name} coverage": found.coverage, f"{name} width": found.width}
        peers = {"ppi_py": narrowest(hard, soft), "GLIDE": best, "strongest": narrowest(hard, soft, best)}
        ratios = {f"{peer} ÷ default": (found.width / default.width) ** 2 for peer, found in peers.items()}
        yield row | {"GLIDE's design": best.setting} | ratios


def interval_summary(cases: list[Row]) -> Iterator[Row]:
    """Labels go with the square of the width. The ratios are geometric means over the cases with the most answers."""
    most = max(row["answers"] for row in cases)
    widths = {name: np.array([row[f"{name} width"] for row in cases if row["answers"] == most]) for name in METHODS}
    peers = {"ppi_py": np.minimum(widths["ppi_py"], widths["ppi_py soft"]), "GLIDE": widths["GLIDE"]}
    peers["the strongest peer"] = np.minimum(*peers.values())
    for name in METHODS:
        coverage = [row[f"{name} coverage"] for row in cases]
        ratios = {f"{peer}'s labels ÷ these": stats.gmean(own / widths[name]) ** 2 for peer, own in peers.items()}
        yield {"method": name, "lowest coverage": min(coverage), "mean coverage": np.mean(coverage)} | ratios


def report_cases(data: Path, runs: int, size: int = 400) -> list[Row]:
    """Coverage for made-up segments, periods and weights, and for precision, recall and scores."""
    found = []
    for name, source in (
        ("toxicity", "perspective"),
        ("imdb", "classifier"),
        ("stance", "gpt-4o"),
        ("ferplus", "google"),
    ):
        items = load(data / name, source)
        rng, labels = np.random.default_rng(0), np.unique(items.truth)
        is_rare = items.truth == min(labels, key=lambda label: np.sum(items.truth == label))
        # The rarest label leans towards the small segments and the second period.
        lean = rng.random(len(is_rare)) ** np.where(is_rare, 0.5, 1)
        segment, is_later = np.searchsorted([0.6, 0.85, 0.95, 0.99], lean).astype(str), lean > 0.5

        seen = list(outcomes(Population.of(*items, segment=segment), size, runs, segment_by=("segment",)))
        truth = {(part, x): np.mean(items.truth[segment == part] == x) for part in np.unique(segment) for x in labels}
        found.append(_coverage("segments", name, _tables(seen, "prevalence"), truth))
        for measure, given in (("precision", items.machine), ("recall", items.truth)):
            truth = {("all", x): np.mean((items.machine == items.truth)[given == x]) for x in np.unique(items.machine)}
            found.append(_coverage(measure, name, _tables(seen, "precision_recall"), truth, f"{measure}_"))

        periods = [Population.of(*(column[own] for column in items)) for own in (~is_later, is_later)]
        pairs = zip(*(outcomes(period, size, runs, seed) for seed, period in enumerate(periods)), strict=True)
        truth = {("all", x): np.mean(items.truth[is_later] == x) - np.mean(items.truth[~is_later] == x) for x in labels}
        found.append(_coverage("changes", name, [new.changes_since(old) for old, new in pairs], truth))

        views = np.sort(rng.pareto(1.2, len(is_rare)) + 1)
        for side, sign in (("more", 1), ("less", -1)):
            weight = views[np.argsort(np.argsort(rng.normal(size=len(views)) + sign * is_rare))]
            seen = list(outcomes(Population.of(*items, weight=weight), size, runs, weight="views"))
            truth = {("all", x): np.average(items.truth == x, weights=weight) for x in labels}
            found.append(_coverage(f"Pareto weights, heavy items {side} often of the rarest label", name,
                                   _tables(seen, "prevalence"), truth))  # fmt: skip
    for source in ("gpt-4o", "mistral-v03"):
        items = load(data / "alttest_cebab_stars", source)
        seen = list(outcomes(Population.of(*items), size, runs, score_range=(1, 5)))
        truth = {("all", "mean"): items.truth.astype(float).mean()}
        found.append(_coverage("scores", f"cebab_stars, {source}", _tables(seen, "prevalence"), truth))
    return sorted(found, key=lambda row: row["case"].lower())


def rare_case(runs: int, items: int = 5_000_000, size: int = 2000) -> list[Row]:
    """A rate of 0.2%, and a model with 80% recall and 50% precision whose score is normal in both classes."""
    rng = np.random.default_rng(0)
    truth = np.arange(items) < 0.002 * items
    margin = rng.normal(size=items) + np.where(truth, special.ndtri(0.8), special.ndtri(0.0016 / 0.998))
    population = Population.of(np.where(margin > 0, "1", "0"), np.where(truth, "1", "0"), special.expit(abs(margin)))
    blind = Population.of(np.full(FRAME_SIZE, "0"), np.where(np.arange(FRAME_SIZE) < 0.002 * FRAME_SIZE, "1", "0"),
                          np.ones(FRAME_SIZE))  # fmt: skip
    bounds = {
        "labelcert": _overall(outcomes(population, size, runs, labels=("1",)), "1"),
        "uniform human-only, labelcert's interval": _overall(outcomes(blind, size, runs, labels=("1",)), "1"),
    }
    hits = rng.binomial(size, 0.002, runs)
    for name, method in (("Clopper-Pearson", "exact"), ("Wilson", "wilson")):
        ends = {count: stats.binomtest(count, size).proportion_ci(1 - LEVEL, method) for count in set(hits.tolist())}
        bounds[f"uniform human-only, {name}"] = [ends[count] for count in hits]
    scores = {name: score(pairs, 0.002) for name, pairs in bounds.items()}
    return [
        {
            "interval": name,
            "coverage": coverage,
            "width": width,
            "labelcert's width ÷ this": scores["labelcert"].width / width,
        }
        for name, (coverage, width, _) in scores.items()
    ]


def coin_flip_case(data: Path, runs: int) -> list[Row]:
    """A useless model's interval beside Wilson's on a uniform sample."""
    items = load(data / "yelp", "baidu")
    population, truth, found = Population.of(*items), np.mean(items.truth == "c1"), []
    for size in (100, 400, 1600):
        coverage, width, _ = score(_overall(outcomes(population, size, runs), "c1"), truth)
        human = stats.binomtest(round(size * truth), size).proportion_ci(1 - LEVEL, "wilson")
        found.append({"answers": size, "coverage": coverage, "width ÷ human-only": width / (human.high - human.low)})
    return found


def report(data: Path, cases: Path, glide: Glide, runs: int) -> None:
    shown, measured = tee(interval_cases(data, cases, glide, runs))
    show("One label's rate: each case", with_means(shown))
    show("One label's rate: summary", interval_summary(list(measured)))
    show("Segments, changes, weights, scores, precision and recall", report_cases(data, runs))
    show("A rate of 0.2% in 5 million items", rare_case(runs))
    show("A coin-flip model", coin_flip_case(data, runs))


def _overall(seen: Iterator[Evaluated], label: str) -> list[tuple[float, float]]:
    rows = (next(row for row in outcome.table("prevalence") if row["label"] == label) for outcome in seen)
    return [(row["lower_bound"], row["upper_bound"]) for row in rows]


def _tables(seen: list[Evaluated], name: str) -> list[list[Row]]:
    return [outcome.table(name) for outcome in seen]


def _coverage(case: str, name: str, runs: list[list[Row]], truth: dict, prefix: str = "") -> Row:
    """The coverage of each (segment, label) in `truth` that gets an interval in at least half of the runs."""
    bounds = defaultdict(list)
    for row in (row for rows in runs for row in rows if row[f"{prefix}lower_bound"] is not None):
        bounds[row.get("segment", "all"), row["label"]].append(
            (row[f"{prefix}lower_bound"], row[f"{prefix}upper_bound"])
        )
    coverage, width = np.array(
        [score(bounds[key], truth[key])[:2] for key in truth if 2 * len(bounds[key]) >= len(runs)]
    ).T
    return {"case": case, "data": name, "intervals": f"{len(width)} of {len(truth)}", "lowest coverage": coverage.min(),
            "mean coverage": coverage.mean(), "mean width": width.mean()}  # fmt: skip
