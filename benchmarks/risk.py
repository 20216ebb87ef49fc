"""What selective-risk certificates cost, and how often they are wrong, on fully labelled data."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import stats

from benchmarks.potato import Potato
from labelcert.contract import Contract
from labelcert.engine.settings import Settings
from labelcert.frame import Floats
from labelcert.outcome import Row
from labelcert.simulation.dataset import Dataset, Labelled, read
from labelcert.simulation.population import Population
from labelcert.simulation.replay import Replay
from labelcert.simulation.summary import risk_measures, simulate

BUDGETS = [round(50 * 2 ** (step / 2)) for step in range(13)]
GOAL = 0.8
"""The share of the best possible coverage that counts as reached."""


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    contract: Contract
    labelled: Labelled
    listed: float
    """Potato's better figure in the file of cases."""

    @property
    def dataset(self) -> Dataset:
        return Dataset.of(model=self.labelled)

    @property
    def budgets(self) -> list[int]:
        return [budget for budget in BUDGETS if budget <= len(self.labelled.item_id)]

    @property
    def best_coverage(self) -> float:
        """The most that any threshold keeps within the target, given every true label."""
        _, band = np.unique(-np.nan_to_num(self.labelled.confidence), return_inverse=True)
        items, errors = (np.bincount(band, w).cumsum() for w in (None, self.labelled.machine != self.labelled.truth))
        return float(items[errors <= self.contract.error * items].max(initial=0) / items[-1])


def rows_of(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def load_cases(data: Path, cases: Path) -> list[Case]:
    loaded = []
    for row in rows_of(cases):
        contract = Contract("case", "selective_risk", (row["source"],), error=float(row["error"]))
        folder = data / row["data_set"]
        _, dataset = read(contract, rows_of(folder / "predictions.csv"), rows_of(folder / "human_labels.csv"))
        listed = min(float(row["potato_one_look"]), float(row["potato_looks"]), BUDGETS[-1])
        name = f"{row['data_set']}, {row['source']}, {contract.error:g}"
        loaded.append(Case(name, replace(contract, source=("model",)), dataset.sources[row["source"]], listed))
    return loaded


def curves(case: Case, potato: Potato, runs: int) -> dict[str, Floats]:
    """Mean coverage at each budget. Ours stops one budget past the goal."""
    ours: list[Row] = []
    for budget in case.budgets:
        if sum(point["mean_coverage"] >= GOAL * case.best_coverage for point in ours) < 2:
            ours.append(simulate(case.contract, case.dataset, Settings(budget=budget), runs))
    confidence, wrong = np.nan_to_num(case.labelled.confidence), case.labelled.machine != case.labelled.truth
    theirs = np.mean([potato.coverage(confidence, wrong, case.contract.error, case.budgets, s) for s in range(runs)], 0)
    return {
        "labelcert": np.array([point["mean_coverage"] for point in ours]),
        "Potato, one look": theirs[0],
        "Potato, a look at each budget": theirs[1],
        "false": np.array([point["false_certificate_rate"] for point in ours]),
    }


def labels_to_goal(case: Case, coverage: Floats) -> float:
    """Where the curve first reaches the goal, on a log scale. One that never does counts as the largest budget."""
    goal, reached = GOAL * case.best_coverage, np.flatnonzero(coverage >= GOAL * case.best_coverage)
    if not len(reached):
        return BUDGETS[-1]
    around = slice(max(reached[0] - 1, 0), reached[0] + 1)
    return float(np.exp(np.interp(goal, coverage[around], np.log(BUDGETS[around]))))


def cost_rows(measured: dict[Case, dict[str, Floats]]) -> list[Row]:
    rows = []
    for case, curve in measured.items():
        ours, *theirs = (labels_to_goal(case, curve[name]) for name in list(curve)[:3])
        rows.append(
            {
                "data, source, error": case.name,
                "best coverage": case.best_coverage,
                "labelcert": round(ours),
                "Potato": round(min(theirs)),
                "ratio": min(theirs) / ours,
                "ratio to listed Potato": case.listed / ours,
                "false certificates, worst budget": float(curve["false"].max()),
            }
        )
    means = {name: float(stats.gmean([row[name] for row in rows])) for name in rows[0] if name.startswith("ratio")}
    return [*rows, dict.fromkeys(rows[0], "") | {"data, source, error": "geometric mean"} | means]


def small_frame_rows(cases: list[Case], runs: int) -> Iterator[Row]:
    """How often the kept labels that nobody answered miss the target. Each run draws its own frame."""
    for size in (300, 481, 700, 2000):
        for budget in (165, 400):
            missed = {case.name: np.mean(list(_small_frame_misses(case, size, budget, runs))) for case in cases}
            worst = max(missed, key=missed.__getitem__)
            rates = {"mean": float(np.mean(list(missed.values()))), "worst": float(missed[worst])}
            yield {"items": size, "budget": budget} | rates | {"worst case": worst}


def _small_frame_misses(case: Case, size: int, budget: int, runs: int) -> Iterator[bool]:
    for run in range(runs):
        rng = np.random.default_rng([size, run])
        frame = case.labelled.take(rng.choice(len(case.labelled.item_id), size, replace=False))
        replay = Replay(Settings((case.contract,), budget), Dataset.of(model=frame), rng).play()
        yield risk_measures(replay)["unanswered_miss"]


def forecast_rows(cases: list[Case], runs: int) -> Iterator[Row]:
    """`labels_needed` once 100 answers are in, over the further answers that a first certificate then takes."""
    for case in cases:
        dataset, populations, ratios = case.dataset, dict[str, Population](), []
        for run in range(runs):
            settings = Settings((case.contract,), budget=1600, queue_size=20)
            replay, forecast = Replay(settings, dataset, np.random.default_rng(run), populations), None
            while (queue := replay.build().open_requests) and replay.stages[0].outcome.status != "met":
                if forecast is None and len(replay.responses) >= 100:
                    forecast = (len(replay.responses), replay.stages[0].outcome.labels_needed or np.inf)
                replay.answer(queue)
            if forecast and replay.stages[0].outcome.status == "met":
                ratios.append(forecast[1] / (len(replay.responses) - forecast[0]))
        if len(ratios) >= 10:
            factors = np.maximum(ratios, np.reciprocal(ratios))
            medians = {"median ratio": float(np.median(ratios)), "median factor off": float(np.median(factors))}
            yield {"data, source, error": case.name, "runs not met at 100": len(ratios)} | medians


def second_period_rows(cases: list[Case], runs: int) -> Iterator[Row]:
    """The same data as a second period at the default budget: unchanged, and with more errors among the kept."""
    for case in cases:
        settings, dataset, populations = Settings((case.contract,)), case.dataset, dict[str, Population]()
        pairs = []
        for run in range(runs):
            rng = np.random.default_rng(run)
            first = Replay(settings, dataset, rng, populations).play()
            if precedent := getattr(first.stages[0].outcome, "precedent", None):
                steady = Replay(settings, dataset, rng, populations, precedent).play()
                kept = first.stages[0].kept
                errors = (2 * first.stages[0].population.wrong[kept].sum(), 2 * case.contract.error * kept.sum())
                worse = (Dataset.of(model=_with_errors(case, kept, int(count), rng)) for count in errors)
                pairs.append((first, steady, *(Replay(settings, each, rng, None, precedent).play() for each in worse)))
        if pairs:
            first, steady, doubled, twice = ([_figures(replay) for replay in own] for own in zip(*pairs, strict=True))
            (coverage, answers, _), (again, fewer, flagged) = np.mean(first, 0), np.mean(steady, 0)
            yield {
                "data, source, error": case.name,
                "coverage, second ÷ first": float(again / coverage),
                "answers, second ÷ first": float(fewer / answers),
                "steady flagged": float(flagged),
                "flagged, errors doubled": float(np.mean(doubled, 0)[2]),
                "flagged, twice the target": float(np.mean(twice, 0)[2]),
            }


def _with_errors(case: Case, kept: np.ndarray, errors: int, rng: np.random.Generator) -> Labelled:
    wrong = case.labelled.machine != case.labelled.truth
    spoiled = rng.choice(np.flatnonzero(kept & ~wrong), errors - int(wrong[kept].sum()), replace=False)
    return replace(case.labelled, truth=np.where(np.isin(np.arange(len(wrong)), spoiled), "other", case.labelled.truth))


def _figures(replay: Replay) -> tuple[float, int, bool]:
    return risk_measures(replay)["coverage"], len(replay.responses), replay.stages[0].outcome.status == "violated"
