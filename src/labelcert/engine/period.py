"""One build's work on one task and period: test every contract, spend looks, and top up the queue."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from labelcert.contracts.outcome import Outcome, Parameters
from labelcert.engine.budget import Budget, affordable
from labelcert.engine.inputs import Inputs
from labelcert.engine.ledgers import Look, Request
from labelcert.engine.looks import Looks
from labelcert.engine.queues import Queues
from labelcert.engine.session import Cache
from labelcert.engine.settings import Settings
from labelcert.engine.top_ups import top_up


@dataclass(frozen=True, eq=False)
class Evaluation:
    inputs: Inputs
    """With the answers that the test may see."""
    look: Look
    parameters: Parameters
    outcome: Outcome
    lacks_budget: bool = False
    """Whether all that the test wants was cut, since the budget has nothing left for it."""


@dataclass(frozen=True)
class PeriodResult:
    evaluations: list[Evaluation]
    spent_looks: list[Look]
    open_requests: list[Request]
    new_requests: list[Request]
    budget_left: int

    def waits_for(self, evaluation: Evaluation) -> bool:
        """Whether answers are on their way that the test wants."""
        wants, asked_earlier = len(evaluation.outcome.wants), evaluation.inputs.asked_earlier
        return bool((wants and self.open_requests) or ((wants or evaluation.lacks_budget) and asked_earlier))

    def closes(self, evaluation: Evaluation) -> bool:
        """Whether this build freezes the threshold of a cascade's tier."""
        inputs, outcome = evaluation.inputs, evaluation.outcome
        return (
            not (inputs.test.is_last_tier or inputs.is_closed)
            and all(request.test_key != inputs.test.test_key for request in self.open_requests)
            and outcome.status != "violated"
            and bool(outcome.labels_used or outcome.status == "infeasible")
            and not (len(outcome.wants) and self.open_requests)
        )


def run_period(
    tests: list[Inputs], settings: Settings, spent: list[Look], requests: list[Request], queues: Queues, cache: Cache
) -> PeriodResult:
    """`settings`, `spent` and `requests` are the period's own."""
    looks, new_requests = Looks(spent), list[Request]()
    answers = max((inputs.test.budget for inputs in tests), default=0)
    while True:
        budget = Budget(settings, answers, requests + new_requests, queues.responses)
        queues.record(requests + new_requests)
        offered = looks.offer([queues.shown_to(inputs) for inputs in tests])
        evaluations = _evaluate(offered, looks, settings, budget, cache)
        outcomes = {inputs: each.outcome for inputs, each in evaluations.items()}
        looks.spend(offered, outcomes)
        if looks.advance(outcomes):
            continue
        open_requests, batch = budget.queue(outcomes)
        new_requests += batch
        if not batch or not all(request.is_free for request in batch):  # a batch that is all free is read at once
            queues.record(requests + new_requests, open_requests)
            return PeriodResult(list(evaluations.values()), looks.spent, open_requests, new_requests, budget.left)


def _evaluate(
    offered: Mapping[Inputs, Look], looks: Looks, settings: Settings, budget: Budget, cache: Cache
) -> dict[Inputs, Evaluation]:
    """Fixed designs get their answers first, and the sequential tests that want more share the rest equally."""

    def evaluate(inputs: Inputs, answers_left: int) -> Evaluation:
        test, contract, look = inputs.test, inputs.contract, offered[inputs]
        if contract.is_sequential and not test.is_last_tier:  # leave the later tiers their parts
            spent = budget.spent_by_test[test.test_key]
            answers_left = max(0, (answers_left + spent) // (len(contract.source) - test.tier + 1) - spent)
        parameters = Parameters(
            level=look.level,
            sample_size=max(1, contract.tested_size(inputs.evidence, look.sample_size, test.sample_size)),
            budget_left=answers_left // contract.annotators_per_item,
            top_up=_top_up(inputs, answers_left, budget) // contract.annotators_per_item,
            queue_size=settings.batch_size,
            look=look.look,
            subject=test.subject,
            periods=inputs.periods,
            earlier_sizes=looks.earlier_sizes(inputs),
            previous=inputs.previous,
            previous_at_start=look.anchor,
            design=look.design,
            budget_per_item=max(test.budget / test.budget_part, 1),
        )
        key = ("outcome", contract, parameters, inputs.evidence.key)
        outcome = cache.get(key, partial(contract.evaluate, inputs.evidence, parameters))
        if inputs.is_closed or contract.is_sequential:
            most = parameters.budget_left if outcome.max_requests is None else outcome.max_requests
            wants = affordable(inputs, outcome, 0 if inputs.is_closed else min(most, parameters.budget_left))
            return Evaluation(
                inputs, look, parameters, replace(outcome, wants=wants), len(wants) == 0 < len(outcome.wants)
            )
        free = len(inputs.free.intersection(inputs.evidence.pool.item_id[outcome.wants].tolist()))
        needed = outcome.labels_needed and outcome.labels_needed - free
        return Evaluation(inputs, look, parameters, replace(outcome, labels_needed=needed))

    found = {each: evaluate(each, budget.left) for each in offered if not each.contract.is_sequential}
    left = max(0, budget.left - budget.cost({inputs: each.outcome for inputs, each in found.items()}))
    sequential = [each for each in offered if each.contract.is_sequential]
    sharers = [each for each in sequential if not (each.is_closed or each.contract.is_external)]
    found |= {each: evaluate(each, left // _count(sharers)) for each in sequential}
    asking = [each for each in sharers if len(found[each].outcome.wants)]
    if _count(asking) < _count(sharers):
        found |= {each: evaluate(each, left // _count(asking)) for each in asking or sharers}
    return found


def _top_up(inputs: Inputs, answers_left: int, budget: Budget) -> int:
    """What is left for a test that rests mostly on earlier answers: its late items' share, or its share of a window.

    A window's first periods also make up what its sample lacks.
    """
    evidence, spent = inputs.evidence, budget.spent_by_test[inputs.test.test_key]
    most = max(answers_left - (inputs.test.parts[-1].unspent or 0), 0)
    if evidence.is_earlier is None or evidence.asked_earlier is None:
        return most
    whole, cells, pool = answers_left + spent, evidence.cells, evidence.pool
    held = int((pool.closed | evidence.asked_earlier)[evidence.is_earlier[pool.cell]].sum())
    lacking = whole - held * inputs.contract.annotators_per_item
    return min(max(top_up(whole, inputs.frame.cells.size / cells.size) - spent, lacking - spent, 0), most)


def _count(tests: list[Inputs]) -> int:
    return len({inputs.test.test_key for inputs in tests}) or 1
