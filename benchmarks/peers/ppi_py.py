"""ppi_py's PPI++ on uniform samples, with the whole frame as its unlabelled set."""

import numpy as np
from ppi_py import ppi_mean_ci

from benchmarks.intervals import Score, Votes, score
from benchmarks.peers import LEVEL


def measure(votes: Votes, size: int, runs: int) -> tuple[Score, Score]:
    """On the first source's labels, and on its confidences."""
    human, draws = votes.human, np.random.default_rng(0).integers(len(votes.human), size=(runs, size))
    hard, soft = (
        score(
            [np.ravel(ppi_mean_ci(human[rows], guess[rows], guess, alpha=LEVEL)) for rows in draws], human.mean(), name
        )
        for name, guess in (("labels", votes.flagged[:, 0] * 1.0), ("confidences", votes.soft[:, 0].copy()))
    )
    return hard, soft
