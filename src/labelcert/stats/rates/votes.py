"""What the helpers' votes suggest of each cell's true label, judged without any answer to this frame.

Each helper is taken to give the true label with some chance, and otherwise to draw one at its own rates. Those chances
are fitted to how the sources agree (after Dawid and Skene, 1979), so a helper that knows nothing gets no say. A poor
fit costs width, never coverage.
"""

from dataclasses import dataclass

import numpy as np

from labelcert.stats.arrays import total
from labelcert.stats.frame import NO_LABEL, OTHER_LABEL, Bools, Cells, Floats, Ints

MIN_ERROR, FIRST_ERROR, MAX_ERROR = 0.02, 0.15, 0.9
"""The least share of the source's labels that are taken for guesses, the share that the fit starts from, and the most
in any cell."""

STEPS = 30

MAX_SKILL = 0.5
"""No helper is taken to know more, since sources often err together."""

MIN_SKILL = 0.05
"""A helper with less makes no strata."""

PRIOR_ANSWERS = 1.5
"""Earlier answers move a label's odds by (seen + this) / (expected + this)."""


@dataclass(frozen=True, eq=False)
class EarlierAnswers:
    """What people said in earlier periods, by what the source and the helpers had said. Codes are the frame's."""

    said: Ints
    """A row for each tally, with the source's label and then the helpers'."""
    human: Ints
    answers: Floats


@dataclass(frozen=True, eq=False)
class Chances:
    """Arrays with a row for each cell, and a column for the source and each helper."""

    said: Ints
    chance: Floats
    """That the label which it gave is the true one. It is 0 where an earlier column gave the same."""
    rate: Floats
    """The source's rate of that label, or 0 likewise."""
    skill: Floats
    """For each helper, the chance that it knows the true label."""

    def pattern(self, matters: Bools) -> Ints:
        """A code for what the source and the useful helpers said, as far as it `matters`, which is by label code."""
        said = np.where(matters[self.said], self.said, OTHER_LABEL)[:, np.r_[True, self.skill >= MIN_SKILL]]
        return np.asarray(np.unique(said, axis=0, return_inverse=True)[1].ravel())

    def likeliest(self) -> Ints:
        return np.asarray(np.take_along_axis(self.said, self.chance.argmax(axis=1)[:, None], axis=1)[:, 0])

    def uncertainty(self, worth: Floats, spread: float) -> Floats:
        """Σ worth × q (1 - q) over the labels' chances q. `spread` is that sum's growth with the chance that is left to
        the labels which nobody gave."""
        own = np.r_[worth, 0, 0][self.said] * (self.chance > 0)
        left = np.maximum(1 - self.chance.sum(axis=1), 0) / np.maximum(1 - self.rate.sum(axis=1), 1e-9)
        unsaid = np.maximum(spread - (own * self.rate).sum(axis=1), 0)
        return np.asarray((own * self.chance * (1 - self.chance)).sum(axis=1) + left * unsaid)


def chances(cells: Cells, relative_error: Floats, earlier: EarlierAnswers | None) -> tuple[Chances, Chances]:
    """From the source alone, and with the helpers. `relative_error` averages 1, and rises as confidence falls."""
    said, share = np.c_[cells.label, cells.votes], cells.items / cells.size
    is_same = (said[:, :, None] == said[:, None, :]) & (said != NO_LABEL)[:, :, None]
    is_first = (is_same.argmax(axis=2) == np.arange(said.shape[1])) & (said != NO_LABEL)
    rates = np.array([total(column - OTHER_LABEL, share, len(cells.labels) + 2) for column in said.T])
    rates[0, 0] = rates[1:, 0].mean() / len(cells.labels or [1])
    rates[:, NO_LABEL - OTHER_LABEL] = 0
    rates = np.maximum(rates / np.maximum(rates.sum(axis=1, keepdims=True), 1e-300), 1e-9)
    rate, own_rate = rates[0][said - OTHER_LABEL] * is_first, rates[np.arange(len(rates)), said - OTHER_LABEL]
    has_vote, is_source = said[:, 1:] != NO_LABEL, is_first & (np.arange(said.shape[1]) == 0)

    def posterior(error: float, skill: Floats) -> tuple[Floats, Floats, Floats]:
        """The labels' chances, the chance that the source guessed, and the chance that each helper knew."""
        guess = np.where(cells.label == NO_LABEL, 1, np.minimum(error * relative_error, MAX_ERROR))[:, None]
        odds = skill / (1 - skill) / own_rate[:, 1:]
        lift = (1 + is_same[:, :, 1:] * odds[:, None, :]).prod(axis=2)
        weight = (guess * rate + (1 - guess) * is_source) * lift
        whole = weight.sum(axis=1, keepdims=True) + guess * np.maximum(1 - rate.sum(axis=1, keepdims=True), 0)
        knew = np.einsum("ci,cih->ch", weight / whole, is_same[:, :, 1:]) * odds / (1 + odds)
        return weight / whole, 1 - ((1 - guess) * is_source * lift / whole).sum(axis=1), knew

    error, skill = FIRST_ERROR, np.full(has_vote.shape[1], MAX_SKILL)
    voted, labelled = share[:, None] * has_vote, share * (cells.label != NO_LABEL)
    for _ in range(STEPS):
        _, guessed, knew = posterior(error, skill)
        error = max(guessed @ labelled / max(labelled.sum(), 1e-300), MIN_ERROR)
        skill = np.minimum((voted * knew).sum(axis=0) / np.maximum(voted.sum(axis=0), 1e-300), MAX_SKILL)
    chance = posterior(error, skill)[0]
    if earlier:
        chance = _corrected(chance, said, is_first, share, earlier)
    return Chances(said, posterior(error, 0 * skill)[0], rate, 0 * skill), Chances(said, chance, rate, skill)


def _corrected(chance: Floats, said: Ints, is_first: Bools, share: Floats, earlier: EarlierAnswers) -> Floats:
    """Among the items of which the sources said the same, move the chances towards what people said before."""
    pattern = np.unique(np.r_[said, earlier.said], axis=0, return_inverse=True)[1].ravel()
    own, old, count = pattern[: len(said)], pattern[len(said) :], int(pattern.max()) + 1
    is_hit = earlier.said == earlier.human[:, None]
    outcomes = np.c_[is_hit, ~is_hit.any(axis=1)]
    seen = np.array([total(old, earlier.answers * each, count) for each in outcomes.T]).T[own]
    chance = np.c_[chance * is_first, np.maximum(1 - chance.sum(axis=1), 0)]
    mean = np.array([total(own, share * each, count)[own] for each in chance.T]).T / total(own, share)[own, None]
    expected = mean * total(old, earlier.answers, count)[own, None]
    weight = chance * (seen + PRIOR_ANSWERS) / (expected + PRIOR_ANSWERS)
    return np.asarray((weight / weight.sum(axis=1, keepdims=True))[:, :-1])
