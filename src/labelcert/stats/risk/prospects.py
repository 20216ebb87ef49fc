"""How many answers it would take to certify each threshold, in each scenario.

Only the planner and forecasts read this, so every constant here bears on cost only, never on validity.
"""

from dataclasses import dataclass

import numpy as np

from labelcert.stats.frame import MAX_ANSWERS, Floats, Ints
from labelcert.stats.risk.curve import HOPEFUL, error_rates, errors_to_come
from labelcert.stats.risk.design import MAX_ANSWERED, SequentialDesign
from labelcert.stats.risk.ordered_sample import OrderedSample
from labelcert.stats.risk.results import GridResult

STEPS = 56
"""How many points along the random order are tried as the end of the sample."""

LONG_STEPS = 6
"""The last of those points lie far apart, and only show whether a much larger sample could pass."""

MIN_LONG_STEP = 1.15
"""Each long step makes the sample at least this many times as large."""

FINE_MULTIPLE, MIN_FINE_SIZE = 4, 800
"""The fine steps run to this multiple of the sample size, which is taken to be at least this large."""

FIRST_STEP_ERRORS = 2
"""The first step is a sample that would hold this many errors at the target rate."""

_NEARLY_EMPTY = 1e-9
"""Stands in for a sample size of 0, which forecasts would divide by."""


@dataclass(frozen=True, eq=False)
class Prospects:
    """The cost of each route: a run of thresholds from a start (see `design`) to a goal, all of which must pass."""

    sample: OrderedSample
    design: SequentialDesign
    kept_items: int
    places: Floats
    """Rising shares of the order, from 0. A step is an index into them."""
    need: Ints
    """By start, threshold and scenario: the step at which the threshold passes, or len(places) if it never does."""
    route_cost: Floats
    """By start, threshold and scenario: the answers that the route takes, or infinity."""

    @property
    def cost(self) -> Floats:
        """By threshold and scenario: the answers that the cheapest route takes."""
        return np.asarray(self.route_cost.min(axis=0))

    def gain(self, answers: Floats) -> Floats:
        """For each number of further `answers`: the mean gain in kept items, leaving out the hopeful scenario."""
        onward = np.minimum.accumulate(np.delete(self.cost, HOPEFUL, axis=1)[::-1])[::-1]
        affordable = (onward <= answers[:, None, None]).sum(axis=1)
        return np.asarray(np.maximum(np.r_[0, self.sample.grid.items][affordable] - self.kept_items, 0).mean(axis=1))


def prospects_of(sample: OrderedSample, result: GridResult, design: SequentialDesign) -> Prospects:
    """Extend the sample step by step in each scenario, and find where each threshold passes."""
    items, starts = sample.grid.items, np.flatnonzero(design.starts)
    places = _places(sample, design)
    right, wrong, open_items = _tallies(sample, places)
    sample_size = np.maximum((right + wrong + open_items).cumsum(axis=0), _NEARLY_EMPTY)
    is_new = open_items.cumsum(axis=0) > 0
    errors = errors_to_come(
        error_rates(sample, design.e_process.error, design.previous), open_items, design.e_process.error
    )
    errors += wrong.cumsum(axis=0)[:, None, :]
    need = np.zeros((len(starts), *errors.shape[:2]), dtype=np.int64)
    for number in range(len(starts)):
        levels = design.starts[starts[number:]].cumsum()
        for level, low, high in zip(levels, starts[number:], [*starts[number + 1 :], len(items)], strict=True):
            target_share = sample.target_share[low:high, None]
            allowed = design.allowed_errors(sample_size[low:high], items[low:high, None], level, target_share)
            allowed = np.where(is_new[low:high], allowed, -1).astype(np.float32)
            step = (errors[low:high] <= allowed[:, None, :]).argmax(axis=2)
            need[number, low:high] = np.where(step, step, STEPS) * (result.p_value[low:high, None] > level)
    return Prospects(sample, design, result.kept_items, places, need, _route_cost(need, starts, open_items))


def _places(sample: OrderedSample, design: SequentialDesign) -> Floats:
    """Fine steps as far as a usual budget goes, and then a few long ones."""
    grid = sample.grid
    deepest = min(MAX_ANSWERED, MAX_ANSWERS / grid.items[np.flatnonzero(design.starts)[0]])
    fine = min(FINE_MULTIPLE * max(grid.max_size, MIN_FINE_SIZE) / grid.size, deepest / MIN_LONG_STEP**LONG_STEPS)
    first = min(FIRST_STEP_ERRORS / design.e_process.error / grid.size, fine / 2)
    places = np.r_[
        0, np.geomspace(first, fine, STEPS - LONG_STEPS - 1), np.geomspace(fine, deepest, LONG_STEPS + 1)[1:]
    ]
    return np.asarray(places)


def _tallies(sample: OrderedSample, places: Floats) -> tuple[Floats, Floats, Floats]:
    """By band and step: the right, the wrong and the open items. Beyond the pool the open ones are as expected."""
    shape = (len(sample.grid), len(places) + 1)
    bucket = sample.index * shape[1] + np.searchsorted(places, sample.place, side="right")
    right, wrong, waiting = (
        np.bincount(bucket[rows], minlength=shape[0] * shape[1]).reshape(shape)[:, :-1].cumsum(axis=1, dtype=float)
        for rows in (sample.right, sample.wrong, ~sample.closed)
    )
    return right, wrong, waiting + sample.grid.band_items[:, None] * np.maximum(places - sample.fractions[:, None], 0)


def _route_cost(need: Ints, starts: Ints, open_items: Floats) -> Floats:
    """The open items that each route needs answered.

    A threshold's sample holds items of every stricter band too. So a band is sampled as far as the most demanding
    threshold on the route that includes it.
    """
    slices = np.diff(open_items.cumsum(axis=0), axis=1, prepend=0)
    steps = np.arange(STEPS)
    cost = np.zeros(need.shape)
    taken = np.zeros((need.shape[0], need.shape[2], STEPS))
    ones = np.ones(STEPS)
    for index in range(starts[0], need.shape[1]):
        np.copyto(taken, slices[index], where=steps <= need[:, index, :, None])
        cost[:, index] = taken @ ones
    blocked = np.logical_or.accumulate(need == STEPS, axis=1) | (np.arange(need.shape[1]) < starts[:, None])[..., None]
    return np.where(blocked, np.inf, cost)
