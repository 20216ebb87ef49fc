"""Synthetic frames, and ways to play a rates contract on them."""

from dataclasses import replace

import numpy as np
from harness.evaluated import Evaluated
from harness.population import Population

from labelcert.contracts.outcome import Evidence, Parameters
from labelcert.contracts.rate import Rate

EVERYTHING = slice(None)


def classifier(size, shares=(0.6, 0.3, 0.1), seed=0):
    """Machine labels, true labels and confidences of a model that errs more where it is less sure."""
    rng = np.random.default_rng(seed)
    names = np.arange(1, len(shares) + 1).astype(str)
    machine, other = rng.choice(names, (2, size), p=shares)
    confidence = rng.beta(4, 1, size)
    return machine, np.where(rng.random(size) < confidence, machine, other), confidence


def order(seed=0):
    """Random numbers for sampling, in a stream apart from those that make the frames."""
    return np.random.default_rng([seed, 1])


def contract(**settings):
    return Rate(id="rates", **settings)


def evaluate(contract, cells, pool, parameters):
    return Evaluated(contract, Evidence(cells, pool), parameters)


def parameters(size, level=0.1, **more):
    return Parameters(level, size, size, size, **more)


def answered_pool(population, size, seed=0, **settings):
    """A contract's pool, with every row answered."""
    fractions = contract(**settings).sampling_fractions(population.cells, size)
    pool, items = population.draw(order(seed), fractions)
    return population.answer(pool, items, EVERYTHING)


def play(population, size, seed=0, level=0.1, **settings):
    pool = answered_pool(population, size, seed, **settings)
    return evaluate(contract(**settings), population.cells, pool, parameters(size, level))


def external_pool(population, probability, seed=0, stated=True):
    """Answers to items drawn independently, each with its own probability."""
    rng = order(seed)
    chance = np.broadcast_to(probability, population.cell.shape)
    number = np.where(rng.random(len(chance)) < chance, rng.integers(2**40, size=len(chance)), 2**52 - 1)
    pool, items = population.pool(number, np.full(len(population.cells.items), 0.5))
    pool = population.answer(pool, items, EVERYTHING)
    return replace(pool, inclusion_probability=chance[items].copy()) if stated else pool


def evaluate_external(population, pool, **settings):
    return evaluate(contract(sample="external", **settings), population.cells, pool, parameters(400))


def row(rows, **keys):
    (found,) = (entry for entry in rows if all(entry[key] == value for key, value in keys.items()))
    return found


def rate(outcome, label, segment="all"):
    return row(outcome.table("prevalence"), label=label, segment=segment)


def width(entry):
    return entry["upper_bound"] - entry["lower_bound"]


def covers(entry, truth, prefix=""):
    return entry[f"{prefix}lower_bound"] - 1e-12 <= truth <= entry[f"{prefix}upper_bound"] + 1e-12


def assert_coverage(hits):
    """Fail if the runs show, at two standard errors, that coverage is under 88%."""
    assert np.mean(hits) >= 0.88 - 2 * np.sqrt(0.88 * 0.12 / len(hits))


def constant(size, positives=0):
    """A frame with one machine label and no confidence, so one stratum."""
    return Population.of(["no"] * size, np.where(np.arange(size) < positives, "yes", "no"), np.full(size, np.nan))
