"""What one task's queues have asked for, period by period, and so which answers each test may see."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from labelcert.engine.answers import AnswerIndex
from labelcert.engine.grouping import by
from labelcert.engine.inputs import Inputs
from labelcert.engine.ledgers import Request
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.visibility import Visibility, visibility_of


class Queues:
    """Periods come oldest first. A window sees what the queues of its earlier periods have asked for."""

    def __init__(self, task: str, answers: AnswerIndex, requests: Mapping[tuple[str, str], list[Request]]) -> None:
        self._task, self._answers, self._requests = task, answers, requests
        self._visibility: dict[str, Visibility] = {}
        self._partial_tests: set[str] = set()
        self._partial_items: dict[str, set[str]] = {}
        self._open: dict[str, set[str]] = {}

    def begin(self, period: str, tests: list[PlannedTest]) -> None:
        self._period, self.readings = period, frozenset(test.reading for test in tests)
        self._partial_tests |= {test.test_key for test in tests if not test.contract.samples_whole_frame}
        self.responses = self._answers.responses(self._task, self.readings)

    def record(self, requests: list[Request], still_open: Iterable[Request] = ()) -> None:
        """The requests of the present period."""
        self._visibility[self._period] = visibility_of(requests, self.responses, self._answers.first_loads)
        others = {request.item_id for request in requests if request.test_key not in self._partial_tests}
        self._partial_items[self._period] = {request.item_id for request in requests} - others
        self._open[self._period] = {request.item_id for request in still_open}

    def shown_to(self, inputs: Inputs) -> Inputs:
        """A test of the present period, with the answers that it may see."""
        asked = frozenset().union(*(self._open.get(period, ()) for period in inputs.periods[:-1]))
        parts = by((pool.frame.header for pool in (*inputs.earlier, *inputs.fetched)), "period")
        seen = [self._of(period).since(min(part.loads_before for part in parts[period])) for period in inputs.periods]
        visibility = Visibility.joined(seen)
        if inputs.contract.is_sequential:  # to its planner, a comparison's disputed items are as one-sided as appeals
            visibility.visible.difference_update(*(self._partial_items.get(period, ()) for period in inputs.periods))
        return replace(inputs, asked_earlier=asked).seeing(visibility)

    def _of(self, period: str) -> Visibility:
        if period not in self._visibility:
            requests = self._requests.get((self._task, period), [])
            self._visibility[period] = visibility_of(requests, self.responses, self._answers.first_loads)
        return self._visibility[period]
