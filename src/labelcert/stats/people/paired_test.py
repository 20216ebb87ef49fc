"""Whether an annotator's lead over the model is below a margin: p-values, and their correction across annotators."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import bdtr, gammaln, stdtr, xlogy

from labelcert.stats.frame import Bools, Floats

NULL_GRID = np.sin(np.linspace(0, np.pi / 2, 65)) ** 2
"""Where the exact test tries the chance that the model wins alone, as shares of the most that the null allows."""


@dataclass(frozen=True, eq=False)
class Contests:
    """The model against each annotator. On an item one of them wins alone, or they tie and both win."""

    items: Floats
    model_alone: Floats
    annotator_alone: Floats

    @property
    def model_win_rate(self) -> Floats:
        return 1 - self.annotator_alone / self.items

    @property
    def lead(self) -> Floats:
        """The annotator's win rate less the model's."""
        return (self.annotator_alone - self.model_alone) / self.items

    def scaled(self, factor: float) -> "Contests":
        return Contests(self.items * factor, self.model_alone * factor, self.annotator_alone * factor)


def t_test(contests: Contests, margin: float) -> Floats:
    """The published p-values against a lead of `margin` or more (Calderon, Reichart and Dror, ACL 2025).

    Where all n items end alike there is no t. The p-value is then (1 - margin)^n, or 1 if the annotator won them all.
    """
    n, lead = contests.items, contests.lead
    variance = ((contests.annotator_alone + contests.model_alone) / n - lead**2) / (n - 1)
    student = stdtr(n - 1, (lead - margin) / np.sqrt(np.where(variance > 0, variance, 1)))
    return np.asarray(np.where(variance > 0, student, np.where(lead > 0, 1, (1 - margin) ** n)))


def score(contests: Contests, margin: float) -> Floats:
    """Tango's statistic: the lead less the margin, over its standard error under the likeliest null."""
    wins, losses = contests.model_alone / contests.items, contests.annotator_alone / contests.items
    linear = (2 + wins - losses) * margin - wins - losses
    null_wins = (np.sqrt(linear**2 + 8 * wins * margin * (1 - margin)) - linear) / 4
    variance = np.maximum(2 * null_wins + margin * (1 - margin), 1e-18) / contests.items
    return np.asarray((contests.lead - margin) / np.sqrt(variance))


def exact_test(contests: Contests, margin: float) -> Floats:
    """Exact unconditional p-values: the greatest chance of so low a `score` where the lead equals the margin.

    The t-test needs this check. Where most items tie, it rejects a true null several times as often as its level.
    """
    pairs = zip(contests.items, score(contests, margin), strict=True)
    return np.array([_greatest_tail(int(items), float(observed), margin) for items, observed in pairs])


@lru_cache(maxsize=4096)
def _greatest_tail(items: int, observed: float, margin: float) -> float:
    """Given the items that the model wins alone, those that it loses are binomial, and the score rises with them."""
    most_losses = _most_losses(items, observed + 1e-9, margin)
    chance = NULL_GRID[:, None] * (1 - margin) / 2
    spread = math.ceil(4 * math.sqrt(items)) + 10
    wins = np.rint(items * chance).astype(int) + np.arange(-spread, spread + 1)
    possible = (wins >= 0) & (wins <= items)
    wins = wins.clip(0, items)
    rest, limit = items - wins, most_losses[wins]
    ways = gammaln(items + 1) - gammaln(wins + 1) - gammaln(rest + 1)
    mass = np.exp(ways + xlogy(wins, chance) + xlogy(rest, 1 - chance)) * (possible & (limit >= 0))
    tail = bdtr(limit.clip(0), rest, np.minimum((chance + margin) / (1 - chance), 1))
    return min(float((mass * tail).sum(axis=1).max()), 1.0)


def _most_losses(items: int, highest_score: float, margin: float) -> Floats:
    """For each count of the model's wins, the most losses that keep within the score, or -1. Found by bisection."""
    wins = np.arange(items + 1.0)
    within, beyond = np.full(items + 1, -1.0), items - wins + 1
    while (unsettled := beyond - within > 1).any():
        middle = ((within + beyond) // 2).clip(0)
        fits = score(Contests(np.full(items + 1, float(items)), wins, middle), margin) <= highest_score
        within, beyond = np.where(unsettled & fits, middle, within), np.where(unsettled & ~fits, middle, beyond)
    return within


def benjamini_yekutieli(p_value: Floats, level: float) -> Bools:
    """The discoveries at a false discovery rate of `level`, under any dependence."""
    from scipy.stats import false_discovery_control  # slow to import, and most builds do without it

    return np.asarray(false_discovery_control(p_value, method="by") <= level)
