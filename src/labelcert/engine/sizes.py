"""How many items each test may read."""

from collections import Counter

from labelcert.engine.grouping import by
from labelcert.engine.ledgers import FrameRecord, Look, Request
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.settings import DEFAULT_BUDGET, Settings
from labelcert.engine.top_ups import SAMPLE_MULTIPLE, added_budget

MAX_DEPTH = 2**17
"""The first power of two above the largest budget. Depths are powers of two, so that a pool is seldom fetched again."""


def with_sizes(
    tests: list[PlannedTest],
    settings: Settings,
    parts: list[FrameRecord],
    looks: list[Look],
    requests: list[Request],
    answers: Counter[str],
) -> list[PlannedTest]:
    """The tests with their budgets and `sample_size` filled in. `answers` counts each task's answers.

    A fixed design gets an equal part of the budget that earlier orders have left, where all sequential tests together
    count as one. A sequential test may read as far as the budget and the answers that nobody asked for could reach.
    """
    requests = [request for request in requests if not request.is_free]
    asked = Counter((request.task, request.period) for request in requests)
    unasked = answers - Counter(request.task for request in requests)
    started, sunk = by(looks, "test_key"), _asked_in_other_orders(tests, looks, requests)
    added = Counter({place: added_budget(own) for place, own in by(parts, "task", "period").items()})
    closed = {test.parent_key for test in tests}
    sharers: dict[str | None, set[object]] = {}
    for contract in {test.contract.id: test.contract for test in tests if not test.contract.is_external}.values():
        sharers.setdefault(contract.task, set()).add(contract.draws_like())

    def sized(test: PlannedTest) -> PlannedTest:
        contract, own, place = test.contract, settings.of_period(test.period), (test.task, test.period)
        budget = own.budget - own.overlap_budget
        # With nothing left, the sample is sized for a whole budget, which the contract's reason then asks for.
        left = max(budget - max(sunk[place] - added[place], 0), 0) or budget or DEFAULT_BUDGET
        affordable = left // contract.annotators_per_item
        part = max(affordable // len(sharers.get(test.task) or [1]) // contract.tested_tiers, 1)
        if test.is_first_stage:
            size = contract.first_stage_size * (test.test_key not in closed)
        elif contract.is_external:
            size = MAX_DEPTH
        elif contract.is_sequential:
            depth = max(budget * (SAMPLE_MULTIPLE if contract.pools_window else 1), asked[place], 1)
            size = min(1 << (depth + unasked[test.task] - 1).bit_length(), MAX_DEPTH)
        else:
            begun = max((look.sample_size for look in started[test.test_key]), default=0)
            size = contract.planned_size(part, affordable, begun, is_purged=test.is_purged)
        return test._replace(sample_size=size, budget=own.budget + added[place], budget_part=part)

    return list(map(sized, tests))


def _asked_in_other_orders(
    tests: list[PlannedTest], looks: list[Look], requests: list[Request]
) -> Counter[tuple[str, str]]:
    """By task and period, the answers that were asked for under salts that no contract uses any more."""
    current = {part.salt for test in tests if test.purpose == "test" for part in test.parts}
    superseded = {look.test_key for look in looks if look.salt not in current}
    sunk: Counter[tuple[str, str]] = Counter()
    for each in requests:
        if each.test_key in superseded:
            sunk[each.task, each.period] += each.answers_wanted - each.extra_answers - each.answers_before
    return sunk
