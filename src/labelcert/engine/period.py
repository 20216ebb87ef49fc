"""One build's work on one task and period: test every contract, spend looks, and top up the queue."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from labelcert.engine.budget import Budget, affordable
from labelcert.engine.looks import Looks
from labelcert.engine.settings import Settings
from labelcert.engine.trial import Trial
from labelcert.engine.visibility import is_free, visibility_of
from labelcert.outcome import Outcome, Row, Terms


@dataclass(frozen=True)
class PeriodResult:
    trials: list[Trial]
    """The trials, with the answers that they may see. They are the keys below."""
    outcomes: dict[Trial, Outcome]
    looks: dict[Trial, Row]
    spent_looks: list[Row]
    open_requests: list[Row]
    new_requests: list[Row]
    budget_left: int
    closing: list[Trial]
    """The tiers of cascades whose thresholds this build freezes."""


def run_period(
    trials: list[Trial],
    settings: Settings,
    spent_looks: list[Row],
    requests: list[Row],
    responses: Mapping[str, int],
    *,
    forecast: bool = False,
) -> PeriodResult:
    looks, new_requests = Looks(spent_looks), list[Row]()
    while True:
        budget = Budget(settings, requests + new_requests, responses)
        visibility = visibility_of(requests + new_requests, responses)
        seen = [trial.seeing(visibility) for trial in trials]
        offered = looks.offer(seen)
        outcomes = _evaluate(offered, looks, settings, budget, forecast)
        looks.spend(offered, outcomes)
        if looks.advance(outcomes):
            continue
        open_requests, batch = budget.queue(outcomes)
        new_requests += batch
        if not batch or not all(map(is_free, batch)):  # a batch that is all free is read at once
            break
    asking = {request["test_key"] for request in open_requests}
    closing = [
        trial
        for trial, outcome in outcomes.items()
        if not (trial.slot.is_last_tier or trial.is_closed or trial.slot.test_key in asking)
        and outcome.status != "violated"
        and (outcome.labels_used or outcome.status == "infeasible")
        and not (len(outcome.wants) and open_requests)
    ]
    return PeriodResult(seen, outcomes, offered, looks.spent, open_requests, new_requests, budget.left, closing)


def _evaluate(
    offered: Mapping[Trial, Row], looks: Looks, settings: Settings, budget: Budget, forecast: bool
) -> dict[Trial, Outcome]:
    """Fixed designs get their answers first, and the sequential tests that want more share the rest equally."""

    def evaluate(trial: Trial, answers_left: int) -> Outcome:
        slot, contract, look = trial.slot, trial.contract, offered[trial]
        if contract.is_sequential and not slot.is_last_tier:  # leave the later tiers their parts
            spent = budget.spent_by_test[slot.test_key]
            answers_left = max(0, (answers_left + spent) // (len(contract.source) - slot.tier + 1) - spent)
        is_open_ended = contract.is_external and contract.method != "split"
        terms = Terms(
            level=look["level"],
            sample_size=max(1, len(trial.pool) if is_open_ended else look["sample_size"] or slot.sample_size),
            budget_left=answers_left // contract.annotators_per_item,
            queue_size=settings.batch_size,
            look=look["look"],
            subject=slot.subject,
            earlier_sizes=looks.earlier_sizes(trial),
            forecast=forecast,
        )
        outcome = trial.evaluate(terms, look["anchor"])
        if trial.is_closed or contract.is_sequential:
            wants = affordable(trial, outcome, 0 if trial.is_closed else terms.budget_left)
            return replace(outcome, wants=wants, lacks_budget=len(wants) == 0 < len(outcome.wants))
        free = len(trial.hidden.intersection(trial.pool.item_id[outcome.wants].tolist()))
        return replace(outcome, labels_needed=outcome.labels_needed and outcome.labels_needed - free)

    outcomes = {trial: evaluate(trial, budget.left) for trial in offered if not trial.contract.is_sequential}
    left = max(0, budget.left - budget.cost(outcomes))
    sequential = [trial for trial in offered if trial.contract.is_sequential]
    sharers = [trial for trial in sequential if not (trial.is_closed or trial.contract.is_external)]
    outcomes |= {trial: evaluate(trial, left // _count(sharers)) for trial in sequential}
    asking = [trial for trial in sharers if len(outcomes[trial].wants)]
    if _count(asking) < _count(sharers):
        outcomes |= {trial: evaluate(trial, left // _count(asking)) for trial in asking or sharers}
    return outcomes


def _count(trials: list[Trial]) -> int:
    return len({trial.slot.test_key for trial in trials}) or 1
