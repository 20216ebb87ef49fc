"""The split method: Learn-then-Test with the exact binomial test, on a sample of fixed size."""

import numpy as np

from labelcert.stats.frame import MAX_ANSWERS, Bools, Floats, Ints, no_rows
from labelcert.stats.risk.curve import HOPEFUL, error_rates, errors_to_come
from labelcert.stats.risk.e_process import EProcess
from labelcert.stats.risk.likelihood import binomial_p_value
from labelcert.stats.risk.ordered_sample import OrderedSample
from labelcert.stats.risk.results import Advice, GridResult

FORECAST_SIZES = 30
"""After a failure, this many sample sizes are tried, on a log scale from the failed one to the largest possible."""

LIKELY = 0.5
"""The size that is advised passes in this share of the scenarios, or in as many as any size does."""

_DIGITS = 6
"""Sizes are rounded to this many decimals first, so that floating-point noise adds no item."""


def planned_rows(samples: list[OrderedSample], sample_size: int) -> Ints:
    """The pool rows of the first `sample_size` items that have a machine label."""
    return np.sort(np.concatenate([sample.rows for sample in samples]))[:sample_size]


def run_split(sample: OrderedSample, sampled: Bools, error: float, level: float) -> GridResult:
    """Order the thresholds by their p-values on one half, test them on the other, and stop at the first failure.

    The `sampled` rows go in turn to `cert`, the half that tests, and `dev`, the half that orders. An unresolved dev
    item could change the order, so a threshold passes only if it would pass whatever those items' answers are. The
    whole sample must also show that the unsampled items meet the target.
    """
    indices = np.arange(len(sample.grid))
    cert = sampled & (np.cumsum(sampled) % 2 == 1)
    dev = sampled & ~cert
    sample_size, errors = sample.tally(cert), sample.tally(cert & ~sample.right)
    p_value = binomial_p_value(sample_size, errors, error * sample.target_share)
    could_pass = binomial_p_value(sample_size, np.zeros_like(errors), error) <= level
    earliest = binomial_p_value(sample.tally(dev), sample.tally(dev & sample.wrong), error)
    latest = binomial_p_value(sample.tally(dev), sample.tally(dev & ~sample.right), error)
    may_precede = (earliest < latest[:, None]) | ((earliest == latest[:, None]) & (indices > indices[:, None]))
    failed = could_pass & (p_value > level)
    reached = could_pass & ~(may_precede & failed & (indices != indices[:, None])).any(axis=1)
    whole = (sample.tally(sampled), sample.tally(sampled & ~sample.right), sample.grid.items)
    passed = reached & ~failed & EProcess(error, level).speaks_for_the_rest(*whole, sample.error_limit)
    return GridResult(sample, sample_size, errors, p_value, reached * level, passed, sampled & sample.resolved)


def split_items(samples: list[OrderedSample], sample_sizes: Ints, error: float, level: float) -> Floats:
    """By sample size and scenario: about how many items a sample of that size would certify."""
    total = sum(sample.grid.size for sample in samples)
    kept = np.zeros((len(sample_sizes), 1))
    for sample in samples:
        cert = np.minimum(sample_sizes / total, 1) / 2 * sample.grid.band_items[:, None]
        sizes = np.rint(cert.cumsum(axis=0)).astype(np.int64)[:, None, :]
        if binomial_p_value(sizes.max(), 0, error) <= level:
            errors = np.minimum(errors_to_come(error_rates(sample, error), cert, error), sizes)
            passes = binomial_p_value(sizes, errors, error * sample.target_share[:, None, None]) <= level
            kept = kept + (passes * sample.grid.covered[:, None, None]).max(axis=0).T
    return kept


def advise_after_split(samples: list[OrderedSample], sample_size: int, error: float, level: float) -> Advice:
    """After a checkpoint that failed: how much larger a sample should pass at `level`, that of the next look."""
    most = min(MAX_ANSWERS, sum(sample.grid.size for sample in samples))
    if sample_size >= most:
        return Advice(no_rows(), None)
    sizes = np.ceil(np.geomspace(sample_size, most, FORECAST_SIZES)[1:].round(_DIGITS)).astype(np.int64)
    passes = split_items(samples, sizes, error, level) > 0
    if not passes[:, HOPEFUL].any():
        return Advice(no_rows(), None)
    likely = passes.mean(axis=1) >= min(LIKELY, passes.mean(axis=1).max())
    return Advice(no_rows(), int(sizes[likely.argmax()]) - sample_size)
