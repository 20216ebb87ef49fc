"""The split method: Learn-then-Test with the exact binomial test, on a sample of fixed size."""

import numpy as np

from labelcert.contract import MAX_ANSWERS
from labelcert.frame import Bools, Floats, Ints
from labelcert.outcome import Terms
from labelcert.risk.curve import HOPEFUL, error_rates, errors_to_come
from labelcert.risk.evidence import binomial_p_value
from labelcert.risk.ladder import Walk
from labelcert.risk.verdict import Advice, Verdict
from labelcert.risk.wager import Wager


def planned_rows(walks: list[Walk], sample_size: int) -> Ints:
    """The pool rows of the first `sample_size` items that have a machine label."""
    return np.sort(np.concatenate([walk.rows for walk in walks]))[:sample_size]


def run_split(walk: Walk, sampled: Bools, error: float, level: float) -> Verdict:
    """Order the thresholds by their p-values on dev, test them on cert, and stop at the first failure.

    The `sampled` rows go to cert and dev in turn. An unresolved dev item could change the order, so a threshold passes
    only if it would pass whatever those items' answers are. The sample must also speak for the items outside it.
    """
    rungs = np.arange(len(walk.ladder))
    cert = sampled & (np.cumsum(sampled) % 2 == 1)
    dev = sampled & ~cert
    sample_size, errors = walk.tally(cert), walk.tally(cert & ~walk.right)
    p_value = binomial_p_value(sample_size, errors, error * walk.room)
    could_pass = binomial_p_value(sample_size, np.zeros_like(errors), error) <= level
    earliest = binomial_p_value(walk.tally(dev), walk.tally(dev & walk.wrong), error)
    latest = binomial_p_value(walk.tally(dev), walk.tally(dev & ~walk.right), error)
    may_precede = (earliest < latest[:, None]) | ((earliest == latest[:, None]) & (rungs > rungs[:, None]))
    failed = could_pass & (p_value > level)
    reached = could_pass & ~(may_precede & failed & (rungs != rungs[:, None])).any(axis=1)
    whole = (walk.tally(sampled), walk.tally(sampled & ~walk.right), walk.ladder.items)
    passed = reached & ~failed & Wager(error, level).speaks_for_the_rest(*whole, walk.most_errors)
    return Verdict(walk, sample_size, errors, p_value, reached * level, passed, sampled & walk.resolved)


def split_items(walks: list[Walk], sample_sizes: Ints, error: float, level: float) -> Floats:
    """By sample size and scenario: about how many items a sample of that size would certify."""
    total = sum(walk.ladder.size for walk in walks)
    kept = np.zeros((len(sample_sizes), 1))
    for walk in walks:
        cert = np.minimum(sample_sizes / total, 1) / 2 * walk.ladder.rung_items[:, None]
        sizes = np.rint(cert.cumsum(axis=0)).astype(np.int64)[:, None, :]
        if binomial_p_value(sizes.max(), 0, error) <= level:
            errors = np.minimum(errors_to_come(error_rates(walk, error), cert, error), sizes)
            passes = binomial_p_value(sizes, errors, error * walk.room[:, None, None]) <= level
            kept = kept + (passes * walk.ladder.covered[:, None, None]).max(axis=0).T
    return kept


def advise_after_split(walks: list[Walk], terms: Terms, error: float) -> Advice:
    """After a checkpoint that failed: how much larger a sample should pass at the next look."""
    most = min(MAX_ANSWERS, sum(walk.ladder.size for walk in walks))
    nothing = np.zeros(0, dtype=np.int64)
    if terms.sample_size >= most:
        return Advice(nothing, None)
    sizes = np.ceil(np.geomspace(terms.sample_size, most, 30)[1:].round(6)).astype(np.int64)
    passes = split_items(walks, sizes, error, next_level(terms) / len(walks)) > 0
    if not passes[:, HOPEFUL].any():
        return Advice(nothing, None)
    likely = passes.mean(axis=1) >= min(0.5, passes.mean(axis=1).max())
    return Advice(nothing, int(sizes[likely.argmax()]) - terms.sample_size)


def next_level(terms: Terms) -> float:
    """The level of the look after this one."""
    return terms.level * (terms.look / (terms.look + 1)) ** 2
