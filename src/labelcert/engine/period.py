"""One build's work on one task and period: test every contract, spend looks, and top up the queue."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from labelcert.engine.budget import Budget
from labelcert.engine.looks import Looks
from labelcert.engine.settings import Settings
from labelcert.engine.trial import Trial
from labelcert.outcome import Outcome, Row, Terms


@dataclass(frozen=True)
class PeriodResult:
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
    looks, budget = Looks(spent_looks), Budget(settings, requests, responses)
    while True:
        offered = looks.offer(trials)
        outcomes = _evaluate(offered, settings, budget, forecast)
        looks.spend(offered, outcomes)
        if not looks.advance(outcomes):
            break
    open_requests, new_requests = budget.queue(outcomes)
    asking = {request["test_key"] for request in open_requests}
    closing = [
        trial
        for trial, outcome in outcomes.items()
        if not (trial.slot.is_last_tier or trial.is_closed or trial.slot.test_key in asking)
        and outcome.status != "violated"
        and (outcome.labels_used or outcome.status == "infeasible")
        and not (len(outcome.wants) and open_requests)
    ]
    return PeriodResult(outcomes, offered, looks.spent, open_requests, new_requests, budget.left, closing)


def _evaluate(looks: Mapping[Trial, Row], settings: Settings, budget: Budget, forecast: bool) -> dict[Trial, Outcome]:
    """Fixed designs get their answers first, and the sequential tests that want more share the rest equally."""

    def evaluate(trial: Trial, answers_left: int) -> Outcome:
        slot, contract, look = trial.slot, trial.contract, looks[trial]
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
            forecast=forecast,
        )
        outcome = trial.evaluate(terms, look["anchor"])
        most = 0 if trial.is_closed else terms.budget_left if contract.is_sequential else None
        return replace(outcome, wants=outcome.wants[:most])

    outcomes = {trial: evaluate(trial, budget.left) for trial in looks if not trial.contract.is_sequential}
    left = max(0, budget.left - budget.cost(outcomes))
    sequential = [trial for trial in looks if trial.contract.is_sequential]
    sharers = [trial for trial in sequential if not (trial.is_closed or trial.contract.is_external)]
    outcomes |= {trial: evaluate(trial, left // _count(sharers)) for trial in sequential}
    asking = [trial for trial in sharers if len(outcomes[trial].wants)]
    if _count(asking) < _count(sharers):
        outcomes |= {trial: evaluate(trial, left // _count(asking)) for trial in asking or sharers}
    return outcomes


def _count(trials: list[Trial]) -> int:
    return len({trial.slot.test_key for trial in trials}) or 1
