"""The split method: Learn-then-Test with the exact binomial test, on a sample of fixed size."""

import numpy as np

from labelcert.frame import Bools
from labelcert.risk.evidence import binomial_p_value
from labelcert.risk.ladder import Walk
from labelcert.risk.verdict import Verdict


def run_split(walk: Walk, sampled: Bools, error: float, level: float) -> Verdict:
    """Order the thresholds by their p-values on dev, test them on cert, and stop at the first failure.

    The `sampled` rows go to cert and dev in turn. An unresolved dev item could change the order, so a threshold passes
    only if it would pass whatever those items' answers are.
    """
    rungs = np.arange(len(walk.ladder))
    cert = sampled & (np.cumsum(sampled) % 2 == 1)
    dev = sampled & ~cert
    dev_size, dev_wrong, dev_errors, sample_size, errors = (
        np.bincount(walk.rung[rows], minlength=len(rungs)).cumsum()
        for rows in (dev, dev & walk.wrong, dev & ~walk.right, cert, cert & ~walk.right)
    )
    p_value = binomial_p_value(sample_size, errors, error)
    could_pass = binomial_p_value(sample_size, np.zeros_like(errors), error) <= level
    earliest, latest = binomial_p_value(dev_size, dev_wrong, error), binomial_p_value(dev_size, dev_errors, error)
    may_precede = (earliest < latest[:, None]) | ((earliest == latest[:, None]) & (rungs > rungs[:, None]))
    failed = could_pass & (p_value > level)
    reached = could_pass & ~(may_precede & failed & (rungs != rungs[:, None])).any(axis=1)
    used = sampled & (walk.right | walk.wrong)
    return Verdict(walk, sample_size, errors, p_value, reached * level, reached & ~failed, used)
