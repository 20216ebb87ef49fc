"""Plausible error rates for each band of confidence, given the resolved answers.

They steer requests and forecasts, and no test reads them. So every constant here bears on cost only, never on validity.
"""

from functools import lru_cache

import numpy as np
from scipy.special import expit, logit, ndtri

from labelcert.stats.frame import Floats
from labelcert.stats.risk.design import PreviousThreshold
from labelcert.stats.risk.ordered_sample import OrderedSample

SCENARIOS = 24
"""How many futures are drawn, besides the hopeful one. Each is an error curve and some luck in the coming answers."""

HOPEFUL = 0
"""The first scenario is the best that the answers still allow. A contract is infeasible only if that one fails too."""

HOPEFUL_DEVIATIONS = 2.2
"""How many standard deviations below the fit that scenario lies."""

KNOTS = np.linspace(-2.4, 2.4, 7)
"""Where the curve may bend, in normal scores of the rank by confidence."""

PRIOR_SLOPE = 0.9
"""Before any answer, the log odds of an error are the target's at the median, and rise by this per normal score."""

PRIOR_SPREAD = np.r_[1.3, 0.6, np.full(len(KNOTS), 0.35)]
"""The prior standard deviations of the intercept, the slope and each bend."""

PREVIOUS_WEIGHT = 0.3
"""What an answer of the earlier period counts for, beside one of this period."""

HOPEFUL_LUCK = -1
"""In the hopeful scenario, the coming errors lie this many standard deviations from their mean."""

_NEWTON_STEPS = 6


@lru_cache(maxsize=1)
def _normals() -> Floats:
    """Fixed draws: each row takes evenly spaced normal quantiles, in an order of its own."""
    evenly = ndtri((np.arange(SCENARIOS) + 0.5) / SCENARIOS)
    return np.random.default_rng(0).permuted(np.tile(evenly, (len(PRIOR_SPREAD) + 1, 1)), axis=1)


def errors_to_come(rates: Floats, items: Floats, error: float) -> Floats:
    """By threshold, scenario and column: the errors among `items`, which has a row per band, with random noise."""
    mean = (rates[:, :, None].astype(np.float32) * items[:, None, :].astype(np.float32)).cumsum(axis=0)
    luck = (np.r_[HOPEFUL_LUCK, _normals()[-1]] * np.sqrt(1 - error)).astype(np.float32)
    return np.asarray(np.maximum(np.rint(mean + np.sqrt(mean) * luck[:, None]), 0))


def error_rates(sample: OrderedSample, error: float, previous: PreviousThreshold | None = None) -> Floats:
    """Error rates by band and scenario, from a Bayesian logistic regression on the rank (Laplace's approximation)."""
    grid = sample.grid
    score = ndtri((grid.items - grid.band_items / 2) / grid.size)
    bends = np.exp(-0.5 * ((score[:, None] - KNOTS) / (KNOTS[1] - KNOTS[0])) ** 2)
    basis = np.c_[np.ones(len(score)), score, bends] * PRIOR_SPREAD
    prior = logit(error) + PRIOR_SLOPE * score
    answers, errors = (np.diff(sample.tally(rows), prepend=0.0) for rows in (sample.resolved, sample.wrong))
    if previous:
        above = grid.band_items * (np.arange(len(grid)) <= previous.index)
        answers += PREVIOUS_WEIGHT * previous.sample_size * above / above.sum()
        errors += PREVIOUS_WEIGHT * previous.errors * above * expit(prior) / (above @ expit(prior))
        errors = np.minimum(errors, answers)
    fitted = logit((errors + expit(prior)) / (answers + 1))
    for _ in range(_NEWTON_STEPS):
        rate = expit(fitted)
        weight = answers * rate * (1 - rate)
        precision = np.eye(basis.shape[1]) + (basis.T * weight) @ basis
        mode = np.linalg.solve(precision, basis.T @ (weight * (fitted - prior) + errors - answers * rate))
        fitted = prior + basis @ mode
    spread = basis @ np.linalg.cholesky(np.linalg.inv(precision))
    offsets = np.c_[-HOPEFUL_DEVIATIONS * np.linalg.norm(spread, axis=1), spread @ _normals()[:-1]]
    return np.asarray(expit(fitted[:, None] + offsets))
