"""What it would cost to certify each threshold, in each of a few plausible futures."""

from dataclasses import dataclass

import numpy as np

from labelcert.contract import MOST_ANSWERS
from labelcert.frame import Floats, Ints
from labelcert.risk.curve import luck
from labelcert.risk.design import MOST_ANSWERED, Design
from labelcert.risk.evidence import allowed_share
from labelcert.risk.ladder import Walk
from labelcert.risk.verdict import Verdict

STEPS = 40


@dataclass(frozen=True, eq=False)
class Prospects:
    """A route runs from a start to a threshold, and every threshold on it must pass."""

    walk: Walk
    kept_items: int
    places: Floats
    """Rising shares of the order, from 0. A step is an index into them."""
    open_items: Floats
    """By rung and step: the items up to that place that are not closed."""
    starts: Ints
    need: Ints
    """By start, rung and scenario: the step at which the threshold passes, or len(places) if it never does."""
    route_cost: Floats
    """By start, rung and scenario: the answers that the route takes, or infinity."""

    @property
    def cost(self) -> Floats:
        """By rung and scenario: the answers that the cheapest route takes."""
        return np.asarray(self.route_cost.min(axis=0))

    def gain(self, answers: Floats) -> Floats:
        """By number of further `answers` and scenario: how many more items are kept."""
        onward = np.minimum.accumulate(self.cost[::-1])[::-1]
        affordable = (onward <= answers[:, None, None]).sum(axis=1)
        return np.asarray(np.maximum(np.r_[0, self.walk.ladder.items][affordable] - self.kept_items, 0), dtype=float)


def prospects_of(verdict: Verdict, design: Design, rates: Floats, horizon: float = MOST_ANSWERS) -> Prospects:
    """Play each scenario of `rates` forward, as far as `horizon` answers above the first start."""
    walk, items = verdict.walk, verdict.walk.ladder.items
    starts = np.flatnonzero(design.starts)
    deepest = min(MOST_ANSWERED, horizon / items[starts[0]])
    places = np.r_[0, np.geomspace(min(2 / design.error / items[-1], deepest / 2), deepest, STEPS - 1)]
    right, wrong, open_items = _tallies(walk, places)
    sample_size = np.maximum((right + wrong + open_items).cumsum(axis=0), 1e-9)
    to_come = (rates[:, :, None] * open_items[:, None, :]).astype(np.float32).cumsum(axis=0)
    noise = np.sqrt(to_come * (1 - design.error)) * luck()[:, None].astype(np.float32)
    errors = np.maximum(np.rint(to_come + noise), 0) + wrong.cumsum(axis=0, dtype=np.float32)[:, None, :]
    need = np.zeros((len(starts), *rates.shape), dtype=np.int64)
    for index in range(len(starts)):
        levels = design.starts[starts[index:]].cumsum()
        for level, low, high in zip(levels, starts[index:], np.r_[starts[index + 1 :], len(items)], strict=True):
            size = sample_size[low:high]
            allowed = size * allowed_share(size, items[low:high, None], design.error, level)
            allowed[open_items[:high].cumsum(axis=0)[low:] == 0] = -1
            passes = errors[low:high] <= allowed[:, None, :].astype(np.float32)
            step = passes.argmax(axis=2)
            need[index, low:high] = np.where(step, step, STEPS) * (verdict.p_value[low:high, None] > level)
    return Prospects(walk, verdict.kept_items, places, open_items, starts, need, _route_cost(need, starts, open_items))


def _tallies(walk: Walk, places: Floats) -> tuple[Floats, Floats, Floats]:
    """By rung and step: the right, the wrong and the open items. Beyond the pool the open ones are as expected.

    A skip or a tie is counted as wrong, as the test counts it, though it does not bear on the rates to come.
    """
    shape = (len(walk.ladder), len(places) + 1)
    slot = walk.rung * shape[1] + np.searchsorted(places, walk.place, side="right")
    right, wrong, waiting = (
        np.bincount(slot[rows], minlength=shape[0] * shape[1]).reshape(shape)[:, :-1].cumsum(axis=1, dtype=float)
        for rows in (walk.right, walk.closed & ~walk.right, ~walk.closed)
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
