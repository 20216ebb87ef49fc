"""What selective-risk certificates cost, and how often they are wrong, on fully labelled data."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from harness.simulated import Run, dataset, settings_for
from harness.synthetic import ACCURACY, Labelled
from scipy import stats

from benchmarks.potato import Potato
from labelcert.contracts.outcome import Row
from labelcert.engine.settings import Settings
from labelcert.memory.inputs import InputTables
from labelcert.simulation.dataset import Dataset
from labelcert.simulation.summary import simulate
from labelcert.stats.frame import Floats
from labelcert.vocabulary import label_key

BUDGETS = [round(50 * 2 ** (step / 2)) for step in range(13)]
GOAL = 0.8
"""The share of the best possible coverage that counts as reached."""


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    error: float
    labelled: Labelled
    listed: float
    """Potato's better figure in the file of cases."""

    @cached_property
    def dataset(self) -> Dataset:
        return dataset(model=self.labelled)

    def settings(self, **variables: int) -> Settings:
        return settings_for(ACCURACY | {"error": self.error}, **variables)

    @property
    def budgets(self) -> list[int]:
        return [budget for budget in BUDGETS if budget <= len(self.labelled.item_id)]

    @property
    def best_coverage(self) -> float:
        """The most that any threshold keeps within the target, given every true label."""
        _, band = np.unique(-np.nan_to_num(self.labelled.confidence), return_inverse=True)
        items, errors = (np.bincount(band, w).cumsum() for w in (None, self.labelled.machine != self.labelled.truth))
        return float(items[errors <= self.error * items].max(initial=0) / items[-1])


def rows_of(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def load(data: Path, name: str, source: str) -> Labelled:
    """One source's labels in a data set, beside each item's reference label."""
    rows = [row for row in rows_of(data / name / "predictions.csv") if row["source"] == source]
    answers = [row | {"is_blind": True} for row in rows_of(data / name / "human_labels.csv")]
    people = Dataset(InputTables().adding(human_labels=answers))
    return Labelled(
        item_id=np.array([row["item_id"] for row in rows], dtype=object),
        machine=np.array([label_key(row["label"]) or "" for row in rows]),
        confidence=np.array([float(row.get("confidence") or "nan") for row in rows]),
        truth=np.array([label_key(people.answers("default", row["item_id"])[0].label) or "" for row in rows]),
    )


def load_cases(data: Path, cases: Path) -> list[Case]:
    return [
        Case(
            f"{row['data_set']}, {row['source']}, {float(row['error']):g}",
            float(row["error"]),
            load(data, row["data_set"], row["source"]),
            min(float(row["potato_one_look"]), float(row["potato_looks"]), BUDGETS[-1]),
        )
        for row in rows_of(cases)
    ]


def curves(case: Case, potato: Potato, runs: int) -> dict[str, Floats]:
    """Mean coverage at each budget. Ours stops one budget past the goal."""
    ours: list[Row] = []
    for budget in case.budgets:
        if sum(point["mean_coverage"] >= GOAL * case.best_coverage for point in ours) < 2:
            ours.append(simulate(case.settings(budget=budget), case.dataset, runs)["results"][0])
    confidence, wrong = np.nan_to_num(case.labelled.confidence), case.labelled.machine != case.labelled.truth
    theirs = np.mean([potato.coverage(confidence, wrong, case.error, case.budgets, s) for s in range(runs)], 0)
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
        replay = Run(case.settings(budget=budget), dataset(model=frame), rng).play()
        yield replay.measures()["unanswered_miss_rate"]


def forecast_rows(cases: list[Case], runs: int) -> Iterator[Row]:
    """`labels_needed` once 100 answers are in, over the further answers that a first certificate then takes."""
    for case in cases:
        settings, ratios = case.settings(budget=1600, queue_size=20), []
        for run in range(runs):
            replay, forecast = Run(settings, case.dataset, np.random.default_rng(run)), None
            while (queue := replay.build()) and replay.outcomes[0].status != "met":
                if forecast is None and len(replay.answers) >= 100:
                    forecast = (len(replay.answers), replay.outcomes[0].labels_needed or np.inf)
                replay.answer(queue)
            if forecast and replay.outcomes[0].status == "met":
                ratios.append(forecast[1] / (len(replay.answers) - forecast[0]))
        if len(ratios) >= 10:
            factors = np.maximum(ratios, np.reciprocal(ratios))
            medians = {"median ratio": float(np.median(ratios)), "median factor off": float(np.median(factors))}
            yield {"data, source, error": case.name, "runs not met at 100": len(ratios)} | medians


def second_period_rows(cases: list[Case], runs: int) -> Iterator[Row]:
    """The same data as a second period at the default budget: unchanged, and with more errors among the kept."""
    for case in cases:
        once, twice_over, pairs = dataset(case.labelled), dataset(case.labelled, case.labelled), []
        for run in range(runs):
            rng = np.random.default_rng(run)
            first = Run(case.settings(), once, rng).play()
            if first.status == "met":
                kept = first.played()[0][1].tiers[0].kept
                errors = (2 * (case.labelled.machine != case.labelled.truth)[kept].sum(), 2 * case.error * kept.sum())
                worse = (dataset(case.labelled, _with_errors(case, kept, int(count), rng)) for count in errors)
                seconds = (Run(case.settings(), each, np.random.default_rng(run)) for each in (twice_over, *worse))
                pairs.append([_figures(first), *(_figures(each.play_periods()) for each in seconds)])
        if pairs:
            first, steady, doubled, twice = zip(*pairs, strict=True)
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


def _figures(replay: Run) -> tuple[float, int, bool]:
    """Of the last period."""
    last = replay.decisions.certificates[-1]
    answers = sum(answer.item_id.startswith(f"{last.period}-") for answer in replay.answers)
    return last.coverage or 0, answers, last.status == "violated"
