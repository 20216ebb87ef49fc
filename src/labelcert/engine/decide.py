"""All that shares state in a build: the looks, the requests and the certificates of every task and period."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from labelcert.contracts.outcome import Parameters, RecordedTest
from labelcert.engine import certificates
from labelcert.engine.decisions import Decisions, OpenRequest
from labelcert.engine.grouping import by
from labelcert.engine.input_reader import InputReader
from labelcert.engine.inputs import Inputs
from labelcert.engine.ledgers import Certificate, ClosedTier, HandedOn, Look
from labelcert.engine.period import Evaluation, PeriodResult, run_period
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.probabilities import changed_probabilities
from labelcert.engine.queues import Queues
from labelcert.engine.routing import Routing
from labelcert.engine.rules import Rules, as_columns, rules_of, stricter
from labelcert.engine.session import Session, Table
from labelcert.engine.tier import Tier

STILL_WORTH_IT = 0.9
"""A grown frame's certificate replaces the standing one unless it keeps less than this share of that one's items."""


def decide(
    session: Session,
    reader: InputReader,
    *,
    looks: Table,
    tiers: Table,
    history: Table,
    previous: Mapping[Any, str | None] | None = None,
) -> Decisions:
    """The three tables are ledgers, as the last build left them.

    `previous` has the summaries of certificates from before the plan's first period, by `series_of`.
    """
    decider = _Decider(session, reader, looks, tiers, history)
    decider.summaries |= previous or {}
    for queues, period, tests in reader.in_turn():
        decider.add_period(queues, period, tests)
    return decider.decisions


class _Decider:
    def __init__(self, session: Session, reader: InputReader, looks: Table, tiers: Table, history: Table) -> None:
        self._settings, self._cache, self._reader = session.settings, session.cache, reader
        self._looks, self._requests = by(looks.records(Look), "task", "period"), by(reader.requests, "task", "period")
        self._closed: dict[str, Rules] = {
            key: {each.spelling: each.rule for each in own if each.spelling is not None}
            for key, own in by(tiers.distinct(ClosedTier), "test_key").items()
        }
        in_turn = sorted(history.records(Certificate), key=lambda each: each.revision)
        self._history = {(each.contract_id, each.period): each for each in in_turn}
        self.summaries: dict[Any, str | None] = {}
        self._recorded: defaultdict[str, list[RecordedTest]] = defaultdict(list)
        self._routing, self.decisions = Routing(), Decisions()

    def add_period(self, queues: Queues, period: str, tests: list[PlannedTest]) -> None:
        """Periods come oldest first, since a test starts from the previous certificate."""
        reader, decisions, task = self._reader, self.decisions, tests[0].task
        looks = self._looks[task, period]
        ready = [self._inputs(test) for test in tests if reader.frame(test) and not test.stale_reason]
        stale = {each.test.key: each.stale_reason or changed_probabilities(each, looks) for each in ready}
        first_stages = {each.test.key: self._first_stage(each) for each in ready if each.test.is_first_stage}
        ready = [each for each in ready if not stale[each.test.key] and not each.test.is_first_stage]
        settings, requests = self._settings.of_period(period), self._requests[task, period]
        result = run_period(ready, settings, looks, requests, queues, self._cache)
        decisions.looks += result.spent_looks
        decisions.requests += result.new_requests
        for request in result.open_requests:
            people = sorted(reader.answers.responders(task, queues.readings, request.item_id))
            needed, names = request.answers_wanted - len(people), ", ".join(people) or None
            decisions.open_requests.append(
                OpenRequest(task, request.item_period or period, request.item_id, request.batch_number, needed, names)
            )
        tested = first_stages | {each.inputs.test.key: self._tier(each, result) for each in result.evaluations}
        standing = {(t.contract.id, t.source_name): tested.get(t.key) for t in tests if t.purpose == "standing"}
        tiers = [
            _grown_or_standing(tested[test.key], standing.get((test.contract.id, test.source_name)))
            if test.key in tested
            else Tier.untested(test, reader.frame(test), stale.get(test.key, test.stale_reason))
            for test in tests
            if test.purpose == "test"
        ]
        for own in by(map(self._over_window, tiers), "test.contract.id").values():
            self._certify(own)

    def _inputs(self, test: PlannedTest) -> Inputs:
        is_closed = test.test_key in self._closed or test.purpose == "standing"
        return replace(self._reader.inputs(test), previous=self.summaries.get(series_of(test)), is_closed=is_closed)

    def _first_stage(self, inputs: Inputs) -> Tier:
        """Its sample is drawn once, and the ledger lists it from then on."""
        test, cells, pool = inputs.test, inputs.evidence.cells, inputs.evidence.pool
        outcome = inputs.contract.evaluate(inputs.evidence, Parameters(1, test.sample_size))
        if test.test_key not in self._closed and len(rows := outcome.sample.rows):
            self._closed[test.test_key] = {}
            weights = (pool.weight[rows] / outcome.sample.inclusion_probability).tolist()
            self.decisions.handed_on += [
                HandedOn(test.test_key, test.frame_ids[0], None, None, None, item, cells.segments[segment], weight)
                for item, segment, weight in zip(
                    pool.item_id[rows], cells.segment[pool.cell[rows]], weights, strict=True
                )
            ]
        return Tier(test, outcome, inputs.frame, frozen_rules=self._closed.get(test.test_key))

    def _tier(self, evaluation: Evaluation, result: PeriodResult) -> Tier:
        inputs, outcome = evaluation.inputs, evaluation.outcome
        test, contract, frame = inputs.test, inputs.contract, inputs.frame
        rules = rules_of(frame, outcome.kept) if contract.keeps_labels else {}
        if test.test_key not in self._closed and result.closes(evaluation):
            self._closed[test.test_key] = rules
            self.decisions.handed_on += [
                HandedOn(test.test_key, test.frame_ids[0], spelling, *as_columns(rule))
                for spelling, rule in rules.items()
            ]
        frozen, notes = self._closed.get(test.test_key), contract.notes(inputs.evidence, outcome.sample)
        if outcome.status == "insufficient" and frozen is None:
            if not contract.is_external:
                budget = self._settings.of_period(test.period).budget
                outcome = replace(outcome, reason=certificates.with_next_step(evaluation, result, budget))
            if inputs.free:
                notes.append("Answers that the queue did not ask for are read, at no cost, as it reaches their items.")
            if not_blind := inputs.non_blind_answers:
                notes.append(f"Answers that were not blind do not count; labelcert_excluded_answers has {not_blind:,}.")
        window = (inputs.periods[0], inputs.evidence.cells.size) if contract.pools_window else None
        rules, is_waiting = stricter(frozen or rules, rules), result.waits_for(evaluation)
        return Tier(test, outcome, frame, evaluation, rules, frozen, tuple(notes), is_waiting, window=window)

    def _over_window(self, tier: Tier) -> Tier:
        """The tier with the result of its window, where that joins the periods' own samples."""
        test, contract, own = tier.test, tier.test.contract, tier.evaluation
        if contract.span == 1 or contract.pools_window:
            return tier
        earlier = self._recorded[contract.id]
        recorded = RecordedTest(
            contract, test.period, test.source, tier.outcome.status, tier.frame.cells if tier.frame else None
        )
        if own:
            recorded = replace(
                recorded, parameters=own.parameters, evidence=own.inputs.evidence, sample=tier.outcome.sample
            )
        earlier.append(recorded := recorded.after(earlier))
        covered = [each for each in (*recorded.window, recorded) if each.cells]
        window = (covered[0].period, sum(each.cells.size for each in covered if each.cells)) if covered else None
        return replace(
            tier, outcome=contract.over_window(recorded, tier.outcome) if own else tier.outcome, window=window
        )

    def _certify(self, tiers: list[Tier]) -> None:
        test, decisions = tiers[0].test, self.decisions
        contract_id = test.contract.id
        if test.is_filling and contract_id in decisions.latest:
            decisions.rules += self._routing.provisional(tiers, None)
            return
        certificate = certificates.certificate(tiers, self._history.get((contract_id, test.period)))
        decisions.certificates.append(certificate)
        decisions.tiers += tiers
        decisions.rules += [rule for tier in tiers for rule in certificates.rules(tier, certificate)]
        decisions.rules += self._routing.provisional(tiers, certificate)
        if not test.is_after_newest or contract_id not in decisions.latest:
            decisions.latest[contract_id] = test.period
        for tier in tiers:
            if tier.outcome.status in ("met", "violated"):
                self.summaries[series_of(tier.test)] = tier.outcome.summary


def _grown_or_standing(grown: Tier, standing: Tier | None) -> Tier:
    """Late items take no certificate away from the earlier ones, unless they show a violation."""
    if not standing or not standing.frame or not grown.frame or standing.outcome.status != "met":
        return grown
    kept, before = grown.summary.kept_items, standing.summary.kept_items
    is_as_good = kept * standing.frame.cells.size >= before * grown.frame.cells.size
    is_worth_it = not grown.is_waiting and kept >= STILL_WORTH_IT * before
    if grown.outcome.status == "violated" or (grown.outcome.status == "met" and (is_as_good or is_worth_it)):
        return grown
    late = grown.frame.cells.size - standing.frame.cells.size
    note = certificates.late_items(late, grown)
    test = standing.test._replace(items_outside=grown.test.items_outside + late)
    return replace(standing, test=test, notes=(note, *standing.notes), refuses_late_items=not grown.is_waiting)


def series_of(test: PlannedTest) -> tuple[Any, ...]:
    return test.contract.id, test.tier, test.model_version, test.prompt_version
