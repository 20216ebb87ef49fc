"""The budget and the queue of one task and period."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, zip_longest

import numpy as np

from labelcert.contracts.outcome import Outcome
from labelcert.engine.grouping import next_number
from labelcert.engine.inputs import Inputs
from labelcert.engine.keys import random_number
from labelcert.engine.ledgers import Request
from labelcert.engine.settings import Settings
from labelcert.stats.frame import ORDER_SIZE, Ints


class Budget:
    """An answer costs budget if it was asked for. A request that no contract still waits on costs nothing.

    `answers` is the period's budget with its top-ups. `responses` counts, by item, those who have answered or skipped.
    """

    def __init__(self, settings: Settings, answers: int, requests: list[Request], responses: Mapping[str, int]) -> None:
        self._settings, self._answers, self._responses = settings, answers, responses
        self._latest: dict[str, Request] = {}
        self._batch = next_number(request.batch_number for request in requests)
        self.spent_by_test: Counter[str] = Counter()
        self._extras_spent = 0
        self._free_batch: dict[str, int] = {}
        for request in sorted(requests, key=lambda request: request.batch_number):
            if request.is_free:
                self._free_batch[request.item_id] = request.batch_number
                continue
            if earlier := self._latest.get(request.item_id):
                request = request._replace(answers_before=min(earlier.answers_before, request.answers_before))
            self._latest[request.item_id] = request
        for item, request in self._latest.items():
            received = min(responses.get(item, 0), request.answers_wanted)
            extras = max(0, received - (request.answers_wanted - request.extra_answers))
            self._extras_spent += extras
            self.spent_by_test[request.test_key] += max(0, received - extras - request.answers_before)

    @property
    def left(self) -> int:
        """The answers that contracts can still have, open requests included."""
        return max(0, self._answers - self._settings.overlap_budget - self.spent_by_test.total())

    def cost(self, outcomes: Mapping[Inputs, Outcome]) -> int:
        """The answers that it takes to close everything that these outcomes want."""
        wanted = _answers_wanted(outcomes)
        return sum(max(0, answers - self._responses.get(item, 0)) for item, answers in wanted.items())

    def queue(self, outcomes: Mapping[Inputs, Outcome]) -> tuple[list[Request], list[Request]]:
        """The requests that are open after this build, and the new requests, free ones included."""
        wanted = _answers_wanted(outcomes)
        asking = {each.test.test_key for each in outcomes if len(outcomes[each].wants) and each.contract.is_sequential}
        current = {inputs.test.test_key for inputs in outcomes}
        missing = {
            item for each in outcomes for item in each.evidence.pool.item_id[each.evidence.pool.missing].tolist()
        }
        standing = [
            request
            for item, request in self._latest.items()
            if request.test_key in current  # what an earlier test asked for is asked anew, if it is still wanted
            and self._responses.get(item, 0) < request.answers_wanted >= wanted.get(item, 0)
            and (item in wanted or (request.test_key in asking and item not in missing) or self._responses.get(item))
        ]
        standing.sort(key=lambda request: (request.batch_number, request.item_id))
        left, extras_left = self.left, self._settings.overlap_budget - self._extras_spent
        opened: dict[str, Request] = {}
        added: dict[str, Request] = {}
        unfinished, batch_size = {request.batch_number for request in standing}, self._settings.batch_size
        for request in chain(standing, self._candidates(outcomes, wanted)):
            item, is_new = request.item_id, request.batch_number == self._batch
            if is_new and len(opened) >= batch_size:
                break
            if item in opened or item in added:
                continue
            if request.is_free:
                if self._free_batch.get(item) not in unfinished:
                    added[item] = request
                continue
            if is_new:
                request = self._with_overlap(request, extras_left)
            needed = request.answers_wanted - self._responses.get(item, 0)
            extras = min(needed, request.extra_answers)
            if needed - extras > left:
                break
            if needed > 0:
                left, extras_left = left - needed + extras, extras_left - extras
                opened[item] = request
                added |= {item: request} if is_new else {}
        return list(opened.values()), list(added.values())

    def _candidates(self, outcomes: Mapping[Inputs, Outcome], wanted: Mapping[str, int]) -> Iterator[Request]:
        """What the contracts want, taking turns."""
        most = 2 * self._settings.batch_size
        turns = (
            [(inputs, item) for item in inputs.evidence.pool.item_id[affordable(inputs, outcome, most)]]
            for inputs, outcome in sorted(outcomes.items(), key=lambda pair: pair[0].test.test_key)
        )
        for inputs, item in filter(None, chain.from_iterable(zip_longest(*turns))):
            test, before = inputs.test, self._responses.get(item, 0)
            if item in inputs.free or wanted.get(item, 0) > before:
                answers, period = (wanted.get(item, 0), before, 0), inputs.earlier_period(item)
                yield Request(test.task, test.period, item, self._batch, test.test_key, *answers, period)

    def _with_overlap(self, request: Request, extras_left: int) -> Request:
        settings = self._settings
        extras = settings.overlap_answers - request.answers_wanted
        if not 0 < extras <= extras_left:
            return request
        if random_number(f"overlap {settings.seed}", request.item_id) >= settings.overlap_share * ORDER_SIZE:
            return request
        return request._replace(answers_wanted=settings.overlap_answers, extra_answers=extras)


def affordable(inputs: Inputs, outcome: Outcome, most: int) -> Ints:
    """The rows that the outcome wants, for as long as at most `most` of them need a new request."""
    if not (unpaid := inputs.free | inputs.asked_earlier):
        return outcome.wants[:most]
    is_paid = [item not in unpaid for item in inputs.evidence.pool.item_id[outcome.wants].tolist()]
    return outcome.wants[np.cumsum(is_paid) <= most]


def _answers_wanted(outcomes: Mapping[Inputs, Outcome]) -> dict[str, int]:
    """For each wanted item that lacks answers, the most that any contract needs of it."""
    wanted: dict[str, int] = {}
    for inputs in sorted(outcomes, key=lambda inputs: inputs.contract.annotators_per_item):
        items = set(inputs.evidence.pool.item_id[outcomes[inputs].wants].tolist()) - inputs.free - inputs.asked_earlier
        wanted |= dict.fromkeys(items, inputs.contract.annotators_per_item)
    return wanted
