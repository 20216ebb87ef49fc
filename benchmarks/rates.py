"""Coverage and width of labelcert's rates, beside ppi_py's. Prints the tables of docs/benchmarks/rates.md.

python benchmarks/rates.py --data DIR --cases interval_cost.csv [--runs N]
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness.evaluated import Evaluated
from harness.population import Population
from ppi_py import ppi_mean_ci
from scipy import special, stats

from labelcert.contracts.outcome import Evidence, Parameters, Row
from labelcert.contracts.rate import Rate

LEVEL = 0.1
FRAME_SIZE = 200_000
"""Data are repeated to this size, so that the finite-population correction gives nothing."""


class Data(NamedTuple):
    machine: np.ndarray
    truth: np.ndarray
    confidence: np.ndarray


def load(folder: Path, source: str) -> Data:
    """One source's labels with each item's first human answer, repeated to FRAME_SIZE items or more."""
    truth = {row["item_id"]: row["label"] for row in reversed(_read(folder / "human_labels.csv"))}
    rows = [row for row in _read(folder / "predictions.csv") if row["source"] == source and row["item_id"] in truth]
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


def interval_cases(data: Path, cases: Path, runs: int) -> list[Row]:
    """Each case's coverage and mean width: ours with and without `labels`, and ppi_py's on hard and soft labels."""
    found = []
    for case in _read(cases):
        items, label, size = load(data / case["data_set"], case["source"]), case["label"], int(case["labels"])
        population, truth = Population.of(*items), np.mean(items.truth == label)
        bounds = {
            "aimed": _overall(outcomes(population, size, runs, labels=(label,)), label),
            "default": _overall(outcomes(population, size, runs), label),
            **_ppi_py(items, label, size, runs),
        }
        row = {"case": f"{case['data_set']}, {label}", "answers": size}
        for name, pairs in bounds.items():
            row[f"{name} coverage"], row[f"{name} width"] = _score(pairs, truth)
        found.append(row | {"listed ppi_py width": min(float(case["ppi_width"]), float(case["ppi_soft_width"]))})
    return found


def interval_summary(cases: list[Row]) -> list[Row]:
    """Labels go with the square of the width. The ratios are geometric means over the cases with the most answers."""
    most = max(row["answers"] for row in cases)
    largest = [row for row in cases if row["answers"] == most]
    peers = {
        "same frame": np.array([min(row["ppi_py width"], row["ppi_py soft width"]) for row in largest]),
        "as listed": np.array([row["listed ppi_py width"] for row in largest]),
    }
    return [
        {
            "method": name,
            "lowest coverage": min(row[f"{name} coverage"] for row in cases),
            "mean coverage": np.mean([row[f"{name} coverage"] for row in cases]),
        }
        | {
            f"ppi_py's labels ÷ these, {peer}": stats.gmean(widths / [row[f"{name} width"] for row in largest]) ** 2
            for peer, widths in peers.items()
        }
        for name in ("aimed", "default", "ppi_py", "ppi_py soft")
    ]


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
    score = rng.normal(size=items) + np.where(truth, special.ndtri(0.8), special.ndtri(0.0016 / 0.998))
    population = Population.of(np.where(score > 0, "1", "0"), np.where(truth, "1", "0"), special.expit(abs(score)))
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
    scores = {name: _score(pairs, 0.002) for name, pairs in bounds.items()}
    return [
        {
            "interval": name,
            "coverage": coverage,
            "width": width,
            "labelcert's width ÷ this": scores["labelcert"][1] / width,
        }
        for name, (coverage, width) in scores.items()
    ]


def coin_flip_case(data: Path, runs: int) -> list[Row]:
    """A useless model's interval beside Wilson's on a uniform sample."""
    items = load(data / "yelp", "baidu")
    population, truth, found = Population.of(*items), np.mean(items.truth == "c1"), []
    for size in (100, 400, 1600):
        coverage, width = _score(_overall(outcomes(population, size, runs), "c1"), truth)
        human = stats.binomtest(round(size * truth), size).proportion_ci(1 - LEVEL, "wilson")
        found.append({"answers": size, "coverage": coverage, "width ÷ human-only": width / (human.high - human.low)})
    return found


def tables(data: Path, cases: Path, runs: int) -> Iterator[tuple[str, list[Row]]]:
    """Every table, with its title."""
    measured = interval_cases(data, cases, runs)
    yield "One label's rate: summary", interval_summary(measured)
    yield "One label's rate: each case", measured
    yield "Segments, changes, weights, scores, precision and recall", report_cases(data, runs)
    yield "A rate of 0.2% in 5 million items", rare_case(runs)
    yield "A coin-flip model", coin_flip_case(data, runs)


def markdown(rows: list[Row]) -> str:
    def cell(name: str, value: object) -> str:
        return f"{value:.{5 if name.endswith('width') else 3}f}" if isinstance(value, float) else str(value)

    lines = [list(rows[0]), ["---"] * len(rows[0]), *([cell(*entry) for entry in row.items()] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _ppi_py(items: Data, label: str, size: int, runs: int) -> dict[str, list]:
    """PPI++ on uniform samples, with the whole frame as its unlabelled set."""
    human, is_flagged, confidence = (
        (items.truth == label) * 1.0,
        items.machine == label,
        np.nan_to_num(items.confidence),
    )
    soft = np.where(is_flagged, confidence, (1 - confidence) / (len(np.unique(items.truth)) - 1))
    draws = np.random.default_rng(0).integers(len(human), size=(runs, size))
    return {
        name: [np.ravel(ppi_mean_ci(human[rows], guess[rows], guess, alpha=LEVEL)) for rows in draws]
        for name, guess in (("ppi_py", is_flagged * 1.0), ("ppi_py soft", soft))
    }


def _overall(seen: Iterator[Evaluated], label: str) -> list[tuple[float, float]]:
    rows = (next(row for row in outcome.table("prevalence") if row["label"] == label) for outcome in seen)
    return [(row["lower_bound"], row["upper_bound"]) for row in rows]


def _tables(seen: list[Evaluated], name: str) -> list[list[Row]]:
    return [outcome.table(name) for outcome in seen]


def _score(bounds: list, truth: float) -> tuple[float, float]:
    """Coverage and mean width."""
    lower, upper = np.array(bounds).T
    return float(np.mean((lower <= truth + 1e-12) & (truth - 1e-12 <= upper))), float(np.mean(upper - lower))


def _coverage(case: str, name: str, runs: list[list[Row]], truth: dict, prefix: str = "") -> Row:
    """The coverage of each (segment, label) in `truth` that gets an interval in at least half of the runs."""
    bounds = defaultdict(list)
    for row in (row for rows in runs for row in rows if row[f"{prefix}lower_bound"] is not None):
        bounds[row.get("segment", "all"), row["label"]].append(
            (row[f"{prefix}lower_bound"], row[f"{prefix}upper_bound"])
        )
    coverage, width = np.array(
        [_score(bounds[key], truth[key]) for key in truth if 2 * len(bounds[key]) >= len(runs)]
    ).T
    return {"case": case, "data": name, "intervals": f"{len(width)} of {len(truth)}", "lowest coverage": coverage.min(),
            "mean coverage": coverage.mean(), "mean width": width.mean()}  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder with one folder per data set")
    parser.add_argument("--cases", type=Path, required=True, help="the CSV file of interval cases")
    parser.add_argument("--runs", type=int, default=2000)
    arguments = parser.parse_args()
    for title, rows in tables(arguments.data, arguments.cases, arguments.runs):
        print(f"## {title}\n\n{markdown(rows)}\n", flush=True)


if __name__ == "__main__":
    main()
