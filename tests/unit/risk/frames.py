"""Synthetic frames, and the loop of builds and answers on them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from harness.evaluated import Evaluated
from harness.population import Population
from scipy.special import expit, ndtri

from labelcert.contracts import Contract
from labelcert.contracts.outcome import Evidence, Parameters
from labelcert.contracts.selective_risk import SelectiveRisk
from labelcert.stats.frame import NO_LABEL, Bools, Floats, Ints, Pool
from labelcert.stats.risk.spending import Spending

FIRST_LOOK = 0.6 / np.pi**2
CONTRACT = SelectiveRisk(id="accuracy", error=0.1)


class RiskResult(Evaluated):
    @property
    def kept_items(self) -> int:
        cells, count = self.evidence.cells, 0
        least = np.r_[cells.cuts, -np.inf, -np.inf][cells.band]
        for label, threshold in self.kept.items():
            own = cells.label != NO_LABEL if label is None else cells.label == cells.labels.index(label)
            count += int(cells.items[own & (least >= threshold)].sum())
        return count

    @property
    def coverage(self) -> float:
        return self.kept_items / self.evidence.cells.size


def evaluate(contract, cells, pool, parameters, **periods) -> RiskResult:
    return RiskResult(contract, Evidence(cells, pool), replace(parameters, **periods))


def frame(size: int, rate: Callable[[Floats], Floats | float], *, classes: int = 1, levels: int = 0) -> Population:
    """`rate` maps an item's position, from 0 for the surest to 1, to its error rate.

    Errors are spread evenly in each class, so rates are exact.
    """
    rank = np.arange(size)
    position, machine = (rank + 0.5) / size, rank % classes
    wrong = np.zeros(size, dtype=bool)
    for label in range(classes):
        own = machine == label
        wrong[own] = np.diff(np.ceil(np.cumsum(rate(position[own]) * np.ones(own.sum())).round(9)), prepend=0) > 0
    confidence = 1 - (np.floor(position * levels) / levels if levels else position)
    return Population.of(machine, np.where(wrong, -1, machine), confidence)


def rising(middle: float, slope: float = 1.2) -> Callable[[Floats], Floats]:
    """An informative confidence, with the error rate `middle` at its median."""
    return lambda position: expit(np.log(middle / (1 - middle)) + slope * ndtri(position))


def parameters_for(budget: int, **changes: object) -> Parameters:
    design = Spending.planned(budget, CONTRACT.error).to_json()
    return replace(Parameters(FIRST_LOOK, budget, budget, -(-budget // 6), design=design), **changes)


def first_answered(
    population: Population, contract: Contract, parameters: Parameters, count: int, seed: int = 0
) -> Pool:
    """A pool whose first `count` rows are answered."""
    pool, items = population.draw(
        np.random.default_rng(seed), contract.sampling_fractions(population.cells, parameters.sample_size)
    )
    return population.answer(pool, items, np.arange(min(count, len(pool))))


def skipping(pool: Pool, rows: Ints | Bools) -> Pool:
    human, closed = pool.human.copy(), pool.closed.copy()
    human[rows], closed[rows] = NO_LABEL, True
    return replace(pool, human=human, closed=closed)


def kept_by_label(population: Population, outcome: RiskResult) -> list[Bools]:
    machine = np.array(population.labels)[population.cells.label[population.cell]]
    return [(population.confidence >= cut) & (label is None or machine == label) for label, cut in outcome.kept.items()]


def is_false(population: Population, outcome: RiskResult, error: float = 0.1) -> bool:
    return any(population.wrong[kept].mean() > error for kept in kept_by_label(population, outcome))


@dataclass
class Run:
    outcomes: list[RiskResult]
    spent: list[int]
    """The answers before each build."""
    pool: Pool
    items: Ints

    @property
    def last(self) -> RiskResult:
        return self.outcomes[-1]


def play(
    population: Population, parameters: Parameters, seed: int, contract: Contract = CONTRACT, **periods: object
) -> Run:
    """Build and answer the queue until nothing more is asked."""
    pool, items = population.draw(
        np.random.default_rng(seed), contract.sampling_fractions(population.cells, parameters.sample_size)
    )
    outcomes, spent = [], []
    while True:
        spent.append(int(pool.closed.sum()))
        left = parameters.budget_left - spent[-1]
        outcomes.append(evaluate(contract, population.cells, pool, replace(parameters, budget_left=left), **periods))
        asked = outcomes[-1].wants[: min(parameters.queue_size, left)]
        if not len(asked):
            return Run(outcomes, spent, pool, items)
        pool = population.answer(pool, items, asked)
