"""Which items to ask about next: those that most scenarios need for the most coverage within the budget."""

import math

import numpy as np

from labelcert.frame import Bools, Floats, Ints
from labelcert.outcome import Terms
from labelcert.risk.design import Design
from labelcert.risk.prospects import Prospects, prospects_of
from labelcert.risk.verdict import Advice, Verdict

ANCHORED_PILOT = 24
"""How many requests are uniform in a later period. In a first period, one queue is."""

MIN_SUPPORT = 0.05
"""Once a threshold has passed, the share of scenarios in which a row must pay for itself to be asked about."""

ANCHORED_SUPPORT = 0.45
"""The same in a later period."""

RECERTIFIED = 0.9
"""The share of the anchor's coverage at which a later period counts as certified again."""

ANCHORED_PRICE = 0.7
"""From there on, an answer must buy this share of the items that one bought in the earlier period."""

DETOUR = 1.4
"""What a first certificate takes over its cheapest route, as the planner aims higher and cannot see the future."""

MIN_FOR_INFEASIBLE = 20
"""The resolved answers that it takes to give up."""

MAX_AWAITED = 0.1
"""Nor does it give up while more requests than this share of them are open, as the errors may have come back first."""


def advise(verdicts: list[Verdict], designs: list[Design], terms: Terms, awaited: Bools) -> Advice:
    """The rows worth an answer, and the answers that a first certificate should take.

    Requests are planned on the walk as it is tested, where a skip is an error. The forecast takes a skip as still to
    be answered, and the requests follow the forecast if skips have left no other hope. A frame too small to leave any
    labels over is answered whole. `awaited` says of each pool row whether people are at work on its batch.
    """
    walks = [verdict.walk for verdict in verdicts]
    rows = np.concatenate([walk.rows for walk in walks])
    by_order = np.argsort(rows)
    rows, closed = rows[by_order], np.concatenate([walk.closed for walk in walks])[by_order]
    resolved = sum(int(walk.resolved.sum()) for walk in walks)
    pursued = pursued_of(verdicts, designs)
    if not pursued:
        items = sum(walk.ladder.size for walk in walks)
        is_census = len(walks) == 1 or items <= terms.sample_size
        if is_census:
            return Advice(rows[~closed], items - resolved or None)
        return Advice(rows[:0], None, lacks_items=True)

    prospects = [prospects_of(verdict.walk.as_tested(), verdict, design) for verdict, design in pursued]
    wants = _wants(prospects, terms)
    if closed.sum() > resolved:
        prospects = [prospects_of(verdict.walk.as_resolved(), verdict, design) for verdict, design in pursued]
        if not len(wants) and not any(each.kept_items for each in prospects):
            wants = _wants(prospects, terms)
            wants = wants[np.isin(wants, rows[~closed])]
    needed = _labels_needed(prospects, terms)
    if needed is None and resolved < MIN_FOR_INFEASIBLE and not closed.all():
        return Advice(rows[~closed], MIN_FOR_INFEASIBLE - resolved)
    still_open = rows[awaited[rows] & ~closed]
    if needed is None and len(still_open) > MAX_AWAITED * resolved:
        return Advice(still_open, None)
    pilot = min(terms.queue_size, ANCHORED_PILOT) if any(design.anchor for design in designs) else terms.queue_size
    return Advice(first_then(rows[:pilot][~closed[:pilot]], wants) if len(wants) else wants, needed)


def pursued_of(verdicts: list[Verdict], designs: list[Design]) -> list[tuple[Verdict, Design]]:
    """The ladders that are planned for."""
    pairs = zip(verdicts, designs, strict=True)
    return [(verdict, design) for verdict, design in pairs if design.is_testable and verdict.walk.ladder.is_pursued]


def first_then(first: Ints, then: Ints) -> Ints:
    """Two lists of rows as one, with no row twice."""
    return np.concatenate([first, then[~np.isin(then, first, kind="table")]])


def share_budget(prospects: list[Prospects], budget: int) -> Floats:
    """Give out the budget piece by piece, each time to the ladder where it buys the most items per answer."""
    if len(prospects) == 1:
        return np.array([float(budget)])
    amounts = np.linspace(0, budget, 33)
    gains = np.array([each.gain(amounts) for each in prospects])
    given, ladders = np.zeros(len(prospects), dtype=np.int64), np.arange(len(prospects))
    while (left := len(amounts) - 1 - given.sum()) > 0:
        more = np.arange(len(amounts)) - given[:, None]
        worth = np.where((more > 0) & (more <= left), (gains - gains[ladders, given, None]) / np.maximum(more, 1), 0)
        if worth.max() <= 0:
            break
        ladder, amount = np.unravel_index(worth.argmax(), worth.shape)
        given[ladder] = amount
    return amounts[given]


def _wants(prospects: list[Prospects], terms: Terms) -> Ints:
    budgets = share_budget(prospects, terms.budget_left)
    urgency = np.concatenate([_urgency(each, budget) for each, budget in zip(prospects, budgets, strict=True)])
    ranked = np.argsort(urgency, kind="stable")[: np.isfinite(urgency).sum()]
    return np.asarray(np.concatenate([each.walk.rows for each in prospects])[ranked])


def _urgency(prospects: Prospects, budget: float) -> Floats:
    """For each row of the walk: lower is sooner, and infinity is never.

    A row is wanted if enough scenarios need it for their most profitable threshold. It is urgent in so far as they
    need it for the most liberal threshold that the budget buys or, failing that, for the cheapest.
    """
    walk, cost = prospects.walk, prospects.cost
    gain = (walk.ladder.items - prospects.kept_items)[:, None]
    cost = np.where(gain > 0, cost, np.inf)
    price, least_support = _price(prospects)
    profit = gain - price * cost
    support = _needs(prospects, profit.argmax(axis=0), profit.max(axis=0) >= 0).mean(axis=1)
    wanted = ~walk.closed & (support > least_support)

    bought = np.where(cost <= budget, gain, 0)
    worth = bought.max(axis=0)
    within_budget = _needs(prospects, bought.argmax(axis=0), worth > 0) @ (worth / max(worth.sum(), 1))
    cheapest = _needs(prospects, cost.argmin(axis=0), np.isfinite(cost.min(axis=0))).mean(axis=1)
    return np.where(wanted, 1e-6 * walk.place - 1e-4 * support - 1e-3 * cheapest - within_budget, np.inf)


def _price(prospects: Prospects) -> tuple[float, float]:
    """How many items an answer must buy, and in more than what share of the scenarios."""
    anchor, kept = prospects.design.anchor, prospects.kept_items
    if not anchor or not kept:
        return 1.0, MIN_SUPPORT if kept else 0.0
    earlier = prospects.walk.ladder.items[anchor.rung]
    price = ANCHORED_PRICE * earlier / max(anchor.sample_size, 1) if kept >= RECERTIFIED * earlier else 1.0
    return max(price, 1.0), ANCHORED_SUPPORT


def _needs(prospects: Prospects, goal: Ints, has_goal: Bools) -> Bools:
    """By row and scenario: whether the cheapest route to that scenario's `goal` threshold takes the row."""
    scenario = np.arange(len(goal))
    start = prospects.route_cost[:, goal, scenario].argmin(axis=0)
    on_route = has_goal & (np.arange(prospects.need.shape[1])[:, None] <= goal)
    need = np.where(on_route, prospects.need[start, :, scenario].T, 0)
    depth = prospects.places[np.maximum.accumulate(need[::-1])[::-1]]
    return np.asarray(depth[prospects.walk.rung] > prospects.walk.place[:, None])


def _labels_needed(prospects: list[Prospects], terms: Terms) -> int | None:
    """The median cost of a first certificate, in whole queues, since people answer a queue in shuffled order."""
    cheapest = np.min([each.cost.min(axis=0) for each in prospects], axis=0)
    if not np.isfinite(cheapest).any():
        return None
    answers = max(math.ceil(DETOUR * float(min(np.median(cheapest), cheapest[np.isfinite(cheapest)].max()))), 1)
    queue = max(terms.queue_size, 1)
    in_queues = -(-answers // queue) * queue
    return min(in_queues, terms.budget_left) if answers <= terms.budget_left else answers
