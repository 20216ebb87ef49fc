"""Synthetic frames, and the loop of builds and answers on them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, ndtri

from labelcert import risk
from labelcert.contract import Contract
from labelcert.frame import NO_LABEL, Bools, Floats, Ints, Pool
from labelcert.outcome import Terms
from labelcert.simulation.population import Population

FIRST_LOOK = 0.6 / np.pi**2
CONTRACT = Contract("accuracy", "selective_risk", error=0.1)


def frame(size: int, rate: Callable[[Floats], Floats | float], *, classes: int = 1, levels: int = 0) -> Population:
    """`rate` maps doubt, from 0 to 1, to the error rate. Errors are spread evenly in each class, so rates are exact."""
    rank = np.arange(size)
    doubt, machine = (rank + 0.5) / size, rank % classes
    wrong = np.zeros(size, dtype=bool)
    for label in range(classes):
        own = machine == label
        wrong[own] = np.diff(np.ceil(np.cumsum(rate(doubt[own]) * np.ones(own.sum())).round(9)), prepend=0) > 0
    confidence = 1 - (np.floor(doubt * levels) / levels if levels else doubt)
    return Population.of(machine, np.where(wrong, -1, machine), confidence)


def rising(middle: float, slope: float = 1.2) -> Callable[[Floats], Floats]:
    """An informative confidence, with the error rate `middle` at its median."""
    return lambda doubt: expit(np.log(middle / (1 - middle)) + slope * ndtri(doubt))


def terms_for(budget: int, **changes: object) -> Terms:
    return replace(Terms(FIRST_LOOK, budget, budget, -(-budget // 6)), **changes)


def first_answered(population: Population, contract: Contract, terms: Terms, count: int, seed: int = 0) -> Pool:
    """A pool whose first `count` rows are answered."""
    pool, items = population.draw(np.random.default_rng(seed), risk.reach(contract, population.cells, terms))
    return population.answer(pool, items, np.arange(min(count, len(pool))))


def skipping(pool: Pool, rows: Ints | Bools) -> Pool:
    human, closed = pool.human.copy(), pool.closed.copy()
    human[rows], closed[rows] = NO_LABEL, True
    return replace(pool, human=human, closed=closed)


def kept_by_label(population: Population, outcome: risk.RiskOutcome) -> list[Bools]:
    machine = np.array(population.labels)[population.cells.label[population.cell]]
    return [(population.confidence >= cut) & (label is None or machine == label) for label, cut in outcome.kept.items()]


def is_false(population: Population, outcome: risk.RiskOutcome, error: float = 0.1) -> bool:
    return any(population.wrong[kept].mean() > error for kept in kept_by_label(population, outcome))


@dataclass
class Run:
    outcomes: list[risk.RiskOutcome]
    spent: list[int]
    """The answers before each build."""
    pool: Pool
    items: Ints

    @property
    def last(self) -> risk.RiskOutcome:
        return self.outcomes[-1]


def play(population: Population, terms: Terms, seed: int, contract: Contract = CONTRACT, **periods: object) -> Run:
    """Build and answer the queue until nothing more is asked."""
    pool, items = population.draw(np.random.default_rng(seed), risk.reach(contract, population.cells, terms))
    outcomes, spent = [], []
    while True:
        spent.append(int(pool.closed.sum()))
        left = terms.budget_left - spent[-1]
        outcomes.append(risk.evaluate(contract, population.cells, pool, replace(terms, budget_left=left), **periods))
        asked = outcomes[-1].wants[: min(terms.queue_size, left)]
        if not len(asked):
            return Run(outcomes, spent, pool, items)
        pool = population.answer(pool, items, asked)
