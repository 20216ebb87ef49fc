"""The alternative annotator test (Calderon, Reichart and Dror, ACL 2025)."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from labelcert.stats.arrays import total
from labelcert.stats.frame import NO_LABEL, Answers, Bools, Floats, Ints
from labelcert.stats.people.paired_test import Contests, benjamini_yekutieli, exact_test, score, t_test
from labelcert.stats.people.tallies import others_agreeing

MIN_ANNOTATORS = 3
MIN_ITEMS = 30
"""An annotator is tested on at least this many items that someone else also answered."""


@dataclass(frozen=True, eq=False)
class Panel:
    """The people who answered a sample."""

    names: list[str]
    person: Ints
    """For each answer, an index into `names`."""
    items: Floats
    """For each person, how many of their items someone else answered too."""

    @classmethod
    def of(cls, answers: Answers) -> "Panel":
        names, person = np.unique(answers.annotator.astype(str), return_inverse=True)
        return cls(list(map(str, names)), person, total(person, np.bincount(answers.row)[answers.row] > 1))

    @property
    def is_tested(self) -> Bools:
        return self.items >= MIN_ITEMS

    @property
    def is_large_enough(self) -> bool:
        return bool(self.is_tested.sum() >= MIN_ANNOTATORS)


@dataclass(frozen=True, eq=False)
class AltTestResult:
    """Each array has an entry for each tested annotator."""

    contests: Contests
    p_value: Floats
    """From the published t-test, like `beaten`."""
    beaten: Bools
    exact_p_value: Floats
    confirmed: Bools
    """Whether the model beats the annotator by the larger of the two p-values."""


def model_advantage(answers: Answers, machine: Ints, scores: Floats | None = None) -> Floats:
    """For each answer: 1 if the model scores higher against the item's other answers, -1 if lower, and 0 for a tie.

    `machine` has a label for each row. The score is accuracy or, given each label's value in `scores`, minus the root
    mean squared difference. An abstention scores lower than any answer. An answer that stands alone gets 0.
    """
    row, said = answers.row, answers.label
    machine, others = machine[row], np.bincount(row)[row] - 1
    if scores is None:
        matches = machine == said
        advantage = total(row, matches)[row] - matches - others_agreeing(row, said)
    else:
        model, person = np.append(scores, 0.0)[machine], scores[said]  # the last entry is a filler for NO_LABEL
        centre = (total(row, person)[row] - person) / np.maximum(others, 1)
        # The root mean squared difference from the others rises with the distance from their mean.
        advantage = np.abs(person - centre) - np.abs(model - centre)
        advantage[np.abs(advantage) <= 1e-12 * (np.abs(model) + np.abs(person) + np.abs(centre))] = 0
    return np.asarray(np.where(machine == NO_LABEL, -1, np.sign(advantage)) * (others > 0), dtype=float)


def alt_test(panel: Panel, advantage: Floats, margin: float, level: float) -> AltTestResult:
    """Test the model against each annotator in turn, at a false discovery rate of `level`.

    The model beats an annotator whose win rate is shown to exceed its own by less than `margin`.
    """
    tested, person = panel.is_tested, panel.person
    contests = Contests(panel.items[tested], total(person, advantage > 0)[tested], total(person, advantage < 0)[tested])
    p_value, exact_p_value = t_test(contests, margin), exact_test(contests, margin)
    confirmed = benjamini_yekutieli(np.maximum(p_value, exact_p_value), level)
    return AltTestResult(contests, p_value, benjamini_yekutieli(p_value, level), exact_p_value, confirmed)


def passes(beaten: Bools) -> bool:
    """The model passes if it beats at least half of the annotators."""
    return bool(2 * beaten.sum() >= len(beaten))


def is_hopeless(contests: Contests, margin: float, level: float) -> bool:
    """Whether most annotators are shown to lead the model by more than the margin."""
    return not passes(~benjamini_yekutieli(ndtr(-score(contests, margin)), level))


def would_pass(contests: Contests, growth: float, margin: float, level: float) -> bool:
    """Whether a sample `growth` times as large would pass with the same win rates, and one more loss to be safe."""
    larger = contests.scaled(growth)
    larger = replace(larger, annotator_alone=larger.annotator_alone + 1)
    return passes(benjamini_yekutieli(ndtr(score(larger, margin)), level))
