"""Plausible error rates for each rung, given the resolved answers. They steer requests and forecasts, never a test."""

from functools import lru_cache

import numpy as np
from scipy.special import expit, logit, ndtri

from labelcert.frame import Floats
from labelcert.risk.design import Anchor
from labelcert.risk.ladder import Walk

SCENARIOS = 24

HOPEFUL = 0
"""The first scenario is the best that the answers still allow. A contract is infeasible only if that one fails too."""

HOPE = 2.2
"""How many standard deviations below the fit that scenario lies."""

KNOTS = np.linspace(-2.4, 2.4, 7)
"""Where the curve may bend, in normal scores of the rank by confidence."""

PRIOR_SLOPE = 0.9
PRIOR_SPREAD = np.r_[1.3, 0.6, np.full(len(KNOTS), 0.35)]
"""The standard deviations of the intercept, the slope and each bend."""

ANCHOR_WEIGHT = 0.3
"""What an answer of the earlier period counts for, beside one of this period."""


@lru_cache(maxsize=1)
def _normals() -> Floats:
    """Fixed draws: each row takes evenly spaced normal quantiles, in an order of its own."""
    evenly = ndtri((np.arange(SCENARIOS) + 0.5) / SCENARIOS)
    return np.random.default_rng(0).permuted(np.tile(evenly, (len(PRIOR_SPREAD) + 1, 1)), axis=1)


def errors_to_come(rates: Floats, items: Floats, error: float) -> Floats:
    """By threshold, scenario and column: the errors among `items`, which has a row per rung, with some luck."""
    mean = (rates[:, :, None].astype(np.float32) * items[:, None, :].astype(np.float32)).cumsum(axis=0)
    luck = (np.r_[-1, _normals()[-1]] * np.sqrt(1 - error)).astype(np.float32)
    return np.asarray(np.maximum(np.rint(mean + np.sqrt(mean) * luck[:, None]), 0))


def error_rates(walk: Walk, error: float, anchor: Anchor | None = None) -> Floats:
    """Draws, rung by scenario, from Laplace's approximation to a Bayesian logistic regression on the rank."""
    ladder = walk.ladder
    score = ndtri((ladder.items - ladder.rung_items / 2) / ladder.size)
    bends = np.exp(-0.5 * ((score[:, None] - KNOTS) / (KNOTS[1] - KNOTS[0])) ** 2)
    basis = np.c_[np.ones(len(score)), score, bends] * PRIOR_SPREAD
    prior = logit(error) + PRIOR_SLOPE * score
    answers, errors = (np.diff(walk.tally(rows), prepend=0.0) for rows in (walk.resolved, walk.wrong))
    if anchor:
        above = ladder.rung_items * (np.arange(len(ladder)) <= anchor.rung)
        answers += ANCHOR_WEIGHT * anchor.sample_size * above / above.sum()
        errors += ANCHOR_WEIGHT * anchor.errors * above * expit(prior) / (above @ expit(prior))
        errors = np.minimum(errors, answers)
    fitted = logit((errors + expit(prior)) / (answers + 1))
    for _ in range(6):
        rate = expit(fitted)
        weight = answers * rate * (1 - rate)
        precision = np.eye(basis.shape[1]) + (basis.T * weight) @ basis
        mode = np.linalg.solve(precision, basis.T @ (weight * (fitted - prior) + errors - answers * rate))
        fitted = prior + basis @ mode
    spread = basis @ np.linalg.cholesky(np.linalg.inv(precision))
    offsets = np.c_[-HOPE * np.linalg.norm(spread, axis=1), spread @ _normals()[:-1]]
    return np.asarray(expit(fitted[:, None] + offsets))
