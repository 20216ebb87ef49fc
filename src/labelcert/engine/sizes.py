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
    """The tests with `budget` and `sample_size` filled in. `answers` counts each task's answers.

    A fixed design gets an equal part of the budget that earlier orders have left, where all sequential tests together
    count as one. A sequential test may read as far as the budget and the answers that nobody asked for could reach.
    """
    requests = [request for request in requests if not request.is_free]
    asked = Counter((request.task, request.period) for request in requests)
    unasked = answers - Counter(request.task for request in requests)
    started, sunk = by(looks, "test_key"), _asked_in_other_orders(tests, looks, requests)
    added = Counter({place: added_budget(own) for place, own in by(parts, "task", "period").items()})
    sharers: dict[str | None, set[object]] = {}
    for contract in {test.contract for test in tests if not test.contract.is_external}:
        sharers.setdefault(contract.task, set()).add(contract.draws_like())

    def size(test: PlannedTest) -> int:
        contract, own, place = test.contract, settings.of_period(test.period), (test.task, test.period)
        budget = own.budget - own.overlap_budget
        if contract.is_external:
            return MAX_DEPTH
        if contract.is_sequential:
            depth = (
                max(budget * (SAMPLE_MULTIPLE if contract.pools_window else 1), asked[place], 1) + unasked[test.task]
            )
            return min(1 << (depth - 1).bit_length(), MAX_DEPTH)
        # With nothing left, the sample is sized for a whole budget, which the contract's reason then asks for.
        left = max(budget - max(sunk[place] - added[place], 0), 0) or budget or DEFAULT_BUDGET
        affordable = left // contract.annotators_per_item
        part = max(affordable // len(sharers[test.task]) // max(len(contract.source), 1), 1)
        begun = max((look.sample_size for look in started[test.test_key]), default=0)
        return contract.planned_size(part, affordable, begun, is_purged=test.is_purged)

    return [
        test._replace(
            sample_size=size(test), budget=settings.of_period(test.period).budget + added[test.task, test.period]
        )
        for test in tests
    ]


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
