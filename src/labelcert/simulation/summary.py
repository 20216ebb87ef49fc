"""What many replays of one contract come to."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from labelcert.contract import Contract
from labelcert.engine.settings import Settings
from labelcert.engine.trial import known_cells
from labelcert.frame import NO_LABEL
from labelcert.outcome import Row
from labelcert.simulation.dataset import Dataset
from labelcert.simulation.population import Population
from labelcert.simulation.replay import Replay, Stage


def simulate(
    contract: Contract,
    dataset: Dataset,
    settings: Settings,
    runs: int,
    progress: Callable[[range], Iterable[int]] = iter,
) -> dict[str, Any]:
    """Play the loop `runs` times. The first run has the order that `dbt build` would have, and the rest seeded ones."""
    settings = replace(settings, contracts=(contract,), periods_complete=True)
    if contract.kind == "ppi":  # a fixed design ends the same in one batch
        settings = replace(settings, queue_size=settings.budget)
    populations: dict[str, Population] = {}
    measure = risk_measures if contract.kind == "selective_risk" else _rate_measures
    measures, statuses, answers = [], Counter[str](), 0
    for run in progress(range(runs)):
        rng = np.random.default_rng([run, *settings.seed.encode()]) if run else None
        replay = Replay(settings, dataset, rng, populations).play()
        measures.append(measure(replay))
        statuses["met" if measures[-1].get("coverage") else replay.stages[-1].outcome.status] += 1
        answers += sum(replay.responses.values())
    common = {"kind": contract.kind, "runs": runs, "mean_labels": answers / runs, "statuses": dict(statuses)}
    if contract.kind == "ppi":
        return common | {"labels": _rate_summary(contract, replay.stages[0].population, measures)}
    return common | {
        "mean_coverage": float(np.mean([run["coverage"] for run in measures])),
        "false_certificate_rate": float(np.mean([run["is_false"] for run in measures])),
        "unanswered_miss_rate": float(np.mean([run["unanswered_miss"] for run in measures])),
    }


def risk_measures(replay: Replay) -> Row:
    """A run's coverage, and whether its kept labels, and those of them that nobody answered, miss the target."""
    first = replay.stages[0]
    error, kept_items, is_false, unanswered, unanswered_errors = first.slot.contract.error, 0, False, 0, 0
    for stage in replay.stages:
        kept, wrong = stage.kept, stage.population.wrong
        unseen = kept & ~stage.has_answer
        kept_items += int(kept.sum())
        is_false |= _breaks_target(stage)
        unanswered += int(unseen.sum())
        unanswered_errors += int(wrong[unseen].sum())
    return {
        "coverage": kept_items / first.population.cells.size,
        "is_false": is_false,
        "unanswered_miss": unanswered_errors > error * unanswered + 1e-9,
    }


def _breaks_target(stage: Stage) -> bool:
    """Whether a tier's kept labels, or those of any one class under `per_class`, have too many errors."""
    population, contract = stage.population, stage.slot.contract
    kept = stage.kept & ~known_cells(contract, population.cells)[population.cell]
    group = population.cells.label[population.cell[kept]] * contract.per_class
    return bool((np.bincount(group, population.wrong[kept]) > contract.error * np.bincount(group) + 1e-9).any())


def _rate_measures(replay: Replay) -> Row:
    rows = replay.stages[0].outcome.tables["prevalence"]
    return {
        "bounds": {row["label"]: (row["lower_bound"], row["upper_bound"]) for row in rows if row["segment"] == "all"}
    }


def _rate_summary(contract: Contract, population: Population, measures: list[Row]) -> dict[str, Row]:
    resolved = population.truth != NO_LABEL
    weights = np.bincount(population.truth[resolved], population.weight[resolved], len(population.labels))
    truths = dict(zip(population.labels, (weights / weights.sum()).tolist(), strict=True))
    if contract.score_range:
        truths = {"mean": sum(float(label) * share for label, share in truths.items())}
    summary = {}
    for label, truth in truths.items():
        least, most = contract.score_range or (0, 1)
        lower, upper = np.array([run["bounds"].get(label, (None, None)) for run in measures], dtype=float).T
        lower, upper = np.nan_to_num(lower, nan=least), np.nan_to_num(upper, nan=most)  # no interval rules nothing out
        covers = (lower - 1e-12 <= truth) & (truth <= upper + 1e-12)
        summary[label] = {"truth": truth, "coverage": float(covers.mean()), "mean_width": float((upper - lower).mean())}
    return summary
