"""Which items to ask about next: those that should buy the most coverage within the budget."""

import numpy as np

from labelcert.frame import Floats, Ints
from labelcert.risk.prospects import Prospects


def share_budget(prospects: list[Prospects], budget: int) -> Floats:
    """Give each ladder in turn the further answers that buy the most items per answer."""
    if len(prospects) == 1:
        return np.array([float(budget)])
    amounts = np.linspace(0, budget, 25)
    gains = np.array([each.gain(amounts).mean(axis=1) for each in prospects])
    given, ladders = np.zeros(len(prospects), dtype=np.int64), np.arange(len(prospects))
    while (left := len(amounts) - 1 - given.sum()) > 0:
        more = np.arange(len(amounts)) - given[:, None]
        worth = np.where((more > 0) & (more <= left), (gains - gains[ladders, given, None]) / np.maximum(more, 1), 0)
        if worth.max() <= 0:
            break
        ladder, amount = np.unravel_index(worth.argmax(), worth.shape)
        given[ladder] = amount
    return amounts[given]


def plan(prospects: Prospects, budget: float) -> Floats:
    """How far into the order each rung should be answered: nowhere, once more answers are not worth their cost."""
    items, cost = prospects.walk.ladder.items, prospects.cost
    gain = (items - prospects.kept_items)[:, None]
    useful = (gain > 0) & (cost <= gain)
    if prospects.kept_items and useful.any(axis=0).mean() < 0.25:
        return np.zeros(len(items))
    affordable = (gain > 0) & (cost <= budget)
    rungs = np.arange(len(items))[:, None]
    if affordable.any():
        goal = np.where(affordable, rungs, -1).max(axis=0)
    else:
        cheapest = np.where(gain > 0, cost, np.inf)
        goal = np.where(np.isfinite(cheapest.min(axis=0)), cheapest.argmin(axis=0), -1)
    scenario = np.flatnonzero(goal >= 0)
    if not len(scenario):
        return np.zeros(len(items))
    goal = goal[scenario]
    start = prospects.route_cost[:, goal, scenario].argmin(axis=0)
    need = np.where(rungs <= goal, prospects.need[start, :, scenario].T, 0)
    steps = np.maximum.accumulate(need[::-1])[::-1]
    return np.asarray(prospects.places[steps].mean(axis=1))


def urgency(prospects: Prospects, depth: Floats) -> Floats:
    """For each row, its place as a share of its rung's planned depth: lower is sooner, infinity is never."""
    walk = prospects.walk
    wanted = ~walk.closed & (depth[walk.rung] > 0) & (walk.place < prospects.places[-1])
    return np.where(wanted, walk.place / np.maximum(depth[walk.rung], 1e-300), np.inf)


def in_order(rows: list[Ints], keys: list[Floats]) -> Ints:
    """The rows with a finite key, lowest first."""
    row, key = np.concatenate(rows), np.concatenate(keys)
    wanted = np.flatnonzero(np.isfinite(key))
    return row[wanted[np.argsort(key[wanted], kind="stable")]]
