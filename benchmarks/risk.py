"""What selective-risk certificates cost, and how often they are wrong, on fully labelled data."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from harness.simulated import Run, dataset, settings_for
from harness.synthetic import ACCURACY, Labelled

from labelcert.contracts.outcome import Row
from labelcert.engine.settings import Settings
from labelcert.memory.inputs import InputTables
from labelcert.simulation.dataset import Dataset
from labelcert.stats.frame import Bools, Floats
from labelcert.vocabulary import label_key

BUDGETS = [round(50 * 2 ** (step / 2)) for step in range(13)]
GOAL = 0.8
"""The share of the best possible coverage that counts as reached."""
Curve = dict[int, float]
"""Mean certified coverage, by budget."""


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    error: float
    labelled: Labelled

    @cached_property
    def confidence(self) -> Floats:
        return np.nan_to_num(self.labelled.confidence)

    @cached_property
    def wrong(self) -> Bools:
        return self.labelled.machine != self.labelled.truth

    @cached_property
    def dataset(self) -> Dataset:
        return dataset(model=self.labelled)

    def settings(self, **variables: int) -> Settings:
        return settings_for(ACCURACY | {"error": self.error}, **variables)

    @property
    def budgets(self) -> list[int]:
        return [budget for budget in BUDGETS if budget <= len(self.labelled.item_id)]

    @cached_property
    def best_coverage(self) -> float:
        """The most that any threshold keeps within the target, given every true label."""
        _, band = np.unique(-self.confidence, return_inverse=True)
        items, errors = (np.bincount(band, w).cumsum() for w in (None, self.wrong))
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
        )
        for row in rows_of(cases)
    ]


def curve_to_goal(case: Case, budgets: list[int], coverage: Callable[[int], float]) -> Curve:
    """It stops once two budgets have reached the goal."""
    curve: Curve = {}
    for budget in budgets:
        if sum(each >= GOAL * case.best_coverage for each in curve.values()) < 2:
            curve[budget] = coverage(budget)
    return curve


def labels_to_goal(case: Case, curve: Curve) -> float:
    """Where the curve first reaches the goal, on a log scale. One that never does counts as the largest budget."""
    goal, budgets, coverage = GOAL * case.best_coverage, list(curve), np.array(list(curve.values()))
    if not len(reached := np.flatnonzero(coverage >= goal)):
        return BUDGETS[-1]
    around = slice(max(reached[0] - 1, 0), reached[0] + 1)
    return float(np.exp(np.interp(goal, coverage[around], np.log(budgets[around]))))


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
                errors = (2 * case.wrong[kept].sum(), 2 * case.error * kept.sum())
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
    wrong = case.wrong
    spoiled = rng.choice(np.flatnonzero(kept & ~wrong), errors - int(wrong[kept].sum()), replace=False)
    return replace(case.labelled, truth=np.where(np.isin(np.arange(len(wrong)), spoiled), "other", case.labelled.truth))


def _figures(replay: Run) -> tuple[float, int, bool]:
    """Of the last period."""
    last = replay.decisions.certificates[-1]
    answers = sum(answer.item_id.startswith(f"{last.period}-") for answer in replay.answers)
    return last.coverage or 0, answers, last.status == "violated"
