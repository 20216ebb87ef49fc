"""Which items to ask about next: those that most scenarios need for the most coverage within the budget.

The test is valid whatever is asked, so every constant here bears on cost only. The ones that trade answers for coverage
were chosen by simulation.
"""

import math

import numpy as np

from labelcert.stats.frame import Bools, Floats, Ints
from labelcert.stats.risk.design import SequentialDesign
from labelcert.stats.risk.prospects import Prospects, prospects_of
from labelcert.stats.risk.results import Advice, GridResult, Saving

LATER_UNIFORM_REQUESTS = 24
"""How many of a later period's first requests are a uniform sample. In a first period, the whole first queue is."""

MIN_SUPPORT = 0.05
"""Once a threshold has passed, the share of scenarios in which a row must pay for itself to be asked about."""

LATER_MIN_SUPPORT = 0.45
"""The same in a later period."""

RECERTIFIED = 0.9
"""The share of the previous certificate's coverage at which a later period counts as certified again."""

LATER_PRICE = 0.7
"""From then on, an answer must add at least this share of the kept items per answer of the previous period."""

DETOUR = 1.4
"""A first certificate takes about this multiple of the answers of its cheapest route, because the planner aims at more
coverage and cannot see the future."""

MIN_FOR_INFEASIBLE = 20
"""A contract is not called infeasible on fewer resolved answers than this."""

MAX_AWAITED = 0.1
"""Nor while its open requests exceed this share of its resolved answers, as the errors may have come back first."""

BUDGET_PIECES = 32
"""Under `per_class`, the budget is shared among the labels in this many equal pieces."""

SAVING_STEPS = np.outer([10.0, 100, 1000, 10_000], [1, 1.5, 2, 3, 5, 7]).ravel()
"""The numbers of further answers that are weighed against the reviews that they should save."""

CHEAPEST_WEIGHT, SUPPORT_WEIGHT, ORDER_WEIGHT = 1e-3, 1e-4, 1e-6
"""Rows are ranked by their use for the best goal within the budget. These small weights break near-ties: by use for the
cheapest goal, then by the share of scenarios that need the row, then by its place in the random order."""


def advise(
    results: list[GridResult],
    designs: list[SequentialDesign],
    awaited: Bools,
    *,
    sample_size: int,
    budget_left: int,
    queue_size: int,
) -> Advice:
    """The rows worth an answer, and the answers that a first certificate should take.

    Requests are planned on the sample as it is tested, where a skip is an error. The forecast takes a skip as still to
    be answered, and the requests follow the forecast if skips have left no other hope. A frame too small to leave any
    labels over is answered whole. `awaited` says of each pool row whether people are at work on its batch.
    """
    samples = [result.sample for result in results]
    rows = np.concatenate([sample.rows for sample in samples])
    by_order = np.argsort(rows)
    rows, closed = rows[by_order], np.concatenate([sample.closed for sample in samples])[by_order]
    resolved = sum(int(sample.resolved.sum()) for sample in samples)
    planned = _planned(results, designs)
    if not planned:
        items = sum(sample.grid.size for sample in samples)
        is_census = len(samples) == 1 or items <= sample_size
        if is_census:
            return Advice(rows[~closed], items - resolved or None)
        return Advice(rows[:0], None, lacks_items=True)

    prospects = [prospects_of(result.sample.as_tested(), result, design) for result, design in planned]
    wants = _wants(prospects, budget_left)
    if closed.sum() > resolved:
        prospects = [prospects_of(result.sample.as_resolved(), result, design) for result, design in planned]
        if not len(wants) and not any(each.kept_items for each in prospects):
            wants = _wants(prospects, budget_left)
            wants = wants[np.isin(wants, rows[~closed])]
    needed = _labels_needed(prospects, budget_left, queue_size)
    if needed is None and resolved < MIN_FOR_INFEASIBLE and not closed.all():
        return Advice(rows[~closed], MIN_FOR_INFEASIBLE - resolved)
    still_open = rows[awaited[rows] & ~closed]
    if needed is None and len(still_open) > MAX_AWAITED * resolved:
        return Advice(still_open, None)
    saving = _saving(prospects) if len(wants) else None
    pilot = min(queue_size, LATER_UNIFORM_REQUESTS) if any(design.previous for design in designs) else queue_size
    return Advice(first_then(rows[:pilot][~closed[:pilot]], wants) if len(wants) else wants, needed, saving=saving)


def _planned(results: list[GridResult], designs: list[SequentialDesign]) -> list[tuple[GridResult, SequentialDesign]]:
    """The grids for which the planner asks for answers."""
    pairs = zip(results, designs, strict=True)
    return [(result, design) for result, design in pairs if design.is_testable and result.sample.grid.is_planned]


def first_then(first: Ints, then: Ints) -> Ints:
    """Two lists of rows as one, with no row twice."""
    return np.concatenate([first, then[~np.isin(then, first, kind="table")]])


def share_budget(prospects: list[Prospects], budget: int) -> Floats:
    """Give out the budget piece by piece, each time to the grid where it buys the most items per answer."""
    if len(prospects) == 1:
        return np.array([float(budget)])
    amounts = np.linspace(0, budget, BUDGET_PIECES + 1)
    gains = np.array([each.gain(amounts) for each in prospects])
    given, grids = np.zeros(len(prospects), dtype=np.int64), np.arange(len(prospects))
    while (left := len(amounts) - 1 - given.sum()) > 0:
        more = np.arange(len(amounts)) - given[:, None]
        worth = np.where((more > 0) & (more <= left), (gains - gains[grids, given, None]) / np.maximum(more, 1), 0)
        if worth.max() <= 0:
            break
        grid, amount = np.unravel_index(worth.argmax(), worth.shape)
        given[grid] = amount
    return amounts[given]


def _wants(prospects: list[Prospects], budget_left: int) -> Ints:
    budgets = share_budget(prospects, budget_left)
    urgency = np.concatenate([_urgency(each, budget) for each, budget in zip(prospects, budgets, strict=True)])
    ranked = np.argsort(urgency, kind="stable")[: np.isfinite(urgency).sum()]
    return np.asarray(np.concatenate([each.sample.rows for each in prospects])[ranked])


def _urgency(prospects: Prospects, budget: float) -> Floats:
    """For each row of the sample: lower is sooner, and infinity is never.

    A row is wanted if enough scenarios need it for their most profitable threshold. It is urgent in so far as they
    need it for the most liberal threshold that the budget buys or, failing that, for the cheapest.
    """
    sample, cost = prospects.sample, prospects.cost
    gain = (sample.grid.items - prospects.kept_items)[:, None]
    cost = np.where(gain > 0, cost, np.inf)
    price, least_support = _price(prospects)
    profit = gain - price * cost
    support = _needs(prospects, profit.argmax(axis=0), profit.max(axis=0) >= 0).mean(axis=1)
    wanted = ~sample.closed & (support > least_support)

    bought = np.where(cost <= budget, gain, 0)
    worth = bought.max(axis=0)
    within_budget = _needs(prospects, bought.argmax(axis=0), worth > 0) @ (worth / max(worth.sum(), 1))
    cheapest = _needs(prospects, cost.argmin(axis=0), np.isfinite(cost.min(axis=0))).mean(axis=1)
    urgency = ORDER_WEIGHT * sample.place - SUPPORT_WEIGHT * support - CHEAPEST_WEIGHT * cheapest - within_budget
    return np.where(wanted, urgency, np.inf)


def _price(prospects: Prospects) -> tuple[float, float]:
    """How many kept items an answer must add to be worth asking for, and in more than what share of the scenarios."""
    previous, kept = prospects.design.previous, prospects.kept_items
    if not previous or not kept:
        return 1.0, MIN_SUPPORT if kept else 0.0
    earlier = prospects.sample.grid.items[previous.index]
    price = LATER_PRICE * earlier / max(previous.sample_size, 1) if kept >= RECERTIFIED * earlier else 1.0
    return max(price, 1.0), LATER_MIN_SUPPORT


def _needs(prospects: Prospects, goal: Ints, has_goal: Bools) -> Bools:
    """By row and scenario: whether the cheapest route to that scenario's `goal` threshold takes the row."""
    scenario = np.arange(len(goal))
    start = prospects.route_cost[:, goal, scenario].argmin(axis=0)
    on_route = has_goal & (np.arange(prospects.need.shape[1])[:, None] <= goal)
    need = np.where(on_route, prospects.need[start, :, scenario].T, 0)
    sampled_to = prospects.places[np.maximum.accumulate(need[::-1])[::-1]]
    return np.asarray(sampled_to[prospects.sample.index] > prospects.sample.place[:, None])


def _saving(prospects: list[Prospects]) -> Saving | None:
    """A label that is kept saves one review. With no budget to share, each grid has its own best number of answers."""
    gains = np.array([each.gain(SAVING_STEPS) for each in prospects])
    best = (gains - SAVING_STEPS).argmax(axis=1)
    reviews, answers = gains[np.arange(len(best)), best], SAVING_STEPS[best]
    pays = reviews >= answers + 1
    return Saving(int(answers[pays].sum()), round(reviews[pays].sum())) if pays.any() else None


def _labels_needed(prospects: list[Prospects], budget_left: int, queue_size: int) -> int | None:
    """The median cost of a first certificate, in whole queues, since people answer a queue in shuffled order."""
    cheapest = np.min([each.cost.min(axis=0) for each in prospects], axis=0)
    if not np.isfinite(cheapest).any():
        return None
    answers = max(math.ceil(DETOUR * float(min(np.median(cheapest), cheapest[np.isfinite(cheapest)].max()))), 1)
    queue = max(queue_size, 1)
    in_queues = -(-answers // queue) * queue
    return min(in_queues, budget_left) if answers <= budget_left else answers
