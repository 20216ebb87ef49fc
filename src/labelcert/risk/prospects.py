"""What it would cost to certify each threshold, in each of a few plausible futures."""

from dataclasses import dataclass

import numpy as np

from labelcert.contract import MAX_ANSWERS
from labelcert.frame import Floats, Ints
from labelcert.risk.curve import HOPEFUL, error_rates, errors_to_come
from labelcert.risk.design import MAX_ANSWERED, Design
from labelcert.risk.ladder import Walk
from labelcert.risk.verdict import Verdict

STEPS = 56
LONG_STEPS = 6


@dataclass(frozen=True, eq=False)
class Prospects:
    """A route runs from a start to a threshold, and every threshold on it must pass."""

    walk: Walk
    design: Design
    kept_items: int
    places: Floats
    """Rising shares of the order, from 0. A step is an index into them."""
    need: Ints
    """By start, rung and scenario: the step at which the threshold passes, or len(places) if it never does."""
    route_cost: Floats
    """By start, rung and scenario: the answers that the route takes, or infinity."""

    @property
    def cost(self) -> Floats:
        """By rung and scenario: the answers that the cheapest route takes."""
        return np.asarray(self.route_cost.min(axis=0))

    def gain(self, answers: Floats) -> Floats:
        """For each number of further `answers`: how many more items are kept, on average over the fair scenarios."""
        onward = np.minimum.accumulate(np.delete(self.cost, HOPEFUL, axis=1)[::-1])[::-1]
        affordable = (onward <= answers[:, None, None]).sum(axis=1)
        return np.asarray(np.maximum(np.r_[0, self.walk.ladder.items][affordable] - self.kept_items, 0).mean(axis=1))


def prospects_of(walk: Walk, verdict: Verdict, design: Design) -> Prospects:
    """Play the walk forward in each scenario."""
    items, starts = walk.ladder.items, np.flatnonzero(design.starts)
    places = _places(walk, design)
    right, wrong, open_items = _tallies(walk, places)
    sample_size = np.maximum((right + wrong + open_items).cumsum(axis=0), 1e-9)
    is_new = open_items.cumsum(axis=0) > 0
    errors = errors_to_come(error_rates(walk, design.wager.error, design.anchor), open_items, design.wager.error)
    errors += wrong.cumsum(axis=0)[:, None, :]
    need = np.zeros((len(starts), *errors.shape[:2]), dtype=np.int64)
    for index in range(len(starts)):
        levels = design.starts[starts[index:]].cumsum()
        for level, low, high in zip(levels, starts[index:], [*starts[index + 1 :], len(items)], strict=True):
            room = walk.room[low:high, None]
            allowed = design.wager.allowed_errors(sample_size[low:high], items[low:high, None], level, room)
            allowed = np.where(is_new[low:high], allowed, -1).astype(np.float32)
            step = (errors[low:high] <= allowed[:, None, :]).argmax(axis=2)
            need[index, low:high] = np.where(step, step, STEPS) * (verdict.p_value[low:high, None] > level)
    return Prospects(walk, design, verdict.kept_items, places, need, _route_cost(need, starts, open_items))


def _places(walk: Walk, design: Design) -> Floats:
    """Fine steps as far as a usual budget goes, and then a few long ones."""
    ladder = walk.ladder
    deepest = min(MAX_ANSWERED, MAX_ANSWERS / ladder.items[np.flatnonzero(design.starts)[0]])
    fine = min(4 * max(ladder.depth, 800) / ladder.size, deepest / 1.15**LONG_STEPS)
    first = min(2 / design.wager.error / ladder.size, fine / 2)
    places = np.r_[
        0, np.geomspace(first, fine, STEPS - LONG_STEPS - 1), np.geomspace(fine, deepest, LONG_STEPS + 1)[1:]
    ]
    return np.asarray(places)


def _tallies(walk: Walk, places: Floats) -> tuple[Floats, Floats, Floats]:
    """By rung and step: the right, the wrong and the open items. Beyond the pool the open ones are as expected."""
    shape = (len(walk.ladder), len(places) + 1)
    slot = walk.rung * shape[1] + np.searchsorted(places, walk.place, side="right")
    right, wrong, waiting = (
        np.bincount(slot[rows], minlength=shape[0] * shape[1]).reshape(shape)[:, :-1].cumsum(axis=1, dtype=float)
        for rows in (walk.right, walk.wrong, ~walk.closed)
    )
    return right, wrong, waiting + walk.ladder.rung_items[:, None] * np.maximum(places - walk.reach[:, None], 0)


def _route_cost(need: Ints, starts: Ints, open_items: Floats) -> Floats:
    """A threshold's sample holds items of every stricter rung, so a route takes each rung to the deepest need ahead."""
    slices = np.diff(open_items.cumsum(axis=0), axis=1, prepend=0)
    steps = np.arange(STEPS)
    cost = np.zeros(need.shape)
    taken = np.zeros((need.shape[0], need.shape[2], STEPS))
    ones = np.ones(STEPS)
    for rung in range(starts[0], need.shape[1]):
        np.copyto(taken, slices[rung], where=steps <= need[:, rung, :, None])
        cost[:, rung] = taken @ ones
    blocked = np.logical_or.accumulate(need == STEPS, axis=1) | (np.arange(need.shape[1]) < starts[:, None])[..., None]
    return np.where(blocked, np.inf, cost)
