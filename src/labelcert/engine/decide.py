"""All that shares state in a build: the looks, the requests and the certificates of every task and period."""

from dataclasses import replace
from typing import Any

from labelcert.engine import certificates
from labelcert.engine.decisions import Decisions, OpenRequest, Rule
from labelcert.engine.grouping import by
from labelcert.engine.input_reader import InputReader
from labelcert.engine.inputs import Inputs
from labelcert.engine.keys import period_order
from labelcert.engine.ledgers import Certificate, FrozenThreshold, Look
from labelcert.engine.looks import changed_probabilities
from labelcert.engine.period import Evaluation, PeriodResult, run_period
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.rules import Rules, as_columns, rules_of, stricter
from labelcert.engine.session import Session, Table
from labelcert.engine.tier import Tier


def decide(session: Session, reader: InputReader, *, looks: Table, tiers: Table, history: Table) -> Decisions:
    """The three tables are ledgers, as the last build left them."""
    decider = _Decider(session, reader, looks, tiers, history)
    in_order = sorted(
        reader.tests, key=lambda test: (test.task, period_order(test.period), test.contract.id, test.tier)
    )
    for (task, period), tests in by(in_order, "task", "period").items():
        decider.add_period(task, period, tests)
    return decider.finished()


class _Decider:
    def __init__(self, session: Session, reader: InputReader, looks: Table, tiers: Table, history: Table) -> None:
        self._settings, self._reader = session.settings, reader
        self._looks, self._requests = by(looks.records(Look), "task", "period"), by(reader.requests, "task", "period")
        self._closed: dict[str, Rules] = {
            key: {each.spelling: each.rule for each in own}
            for key, own in by(tiers.records(FrozenThreshold), "test_key").items()
        }
        in_turn = sorted(history.records(Certificate), key=lambda each: each.revision)
        self._history = {(each.contract_id, each.period): each for each in in_turn}
        self._summaries: dict[Any, str | None] = {}
        self._last_certified: dict[str, str] = {}
        self._decisions = Decisions()

    def finished(self) -> Decisions:
        def is_last(rule: Rule) -> bool:
            return rule.tier == 1 and self._last_certified.get(rule.contract_id) == rule.period

        rules = [rule._replace(is_last_certified=is_last(rule)) for rule in self._decisions.rules]
        return replace(self._decisions, rules=rules)

    def add_period(self, task: str, period: str, tests: list[PlannedTest]) -> None:
        """Periods come oldest first, since a test starts from the previous certificate."""
        reader, decisions, looks = self._reader, self._decisions, self._looks[task, period]
        readings = frozenset(test.reading for test in tests)
        responses = reader.answers.responses(task, readings)
        ready = [self._inputs(test) for test in tests if test.frame_id in reader.frames and not test.stale_reason]
        stale = {each.test.key: each.stale_reason or changed_probabilities(each, looks) for each in ready}
        ready = [each for each in ready if not stale[each.test.key]]
        result = run_period(ready, self._settings, looks, self._requests[task, period], responses)
        decisions.looks += result.spent_looks
        decisions.requests += result.new_requests
        for request in result.open_requests:
            people = sorted(reader.answers.responders(task, readings, request.item_id))
            needed, names = request.answers_wanted - len(people), ", ".join(people) or None
            decisions.open_requests.append(
                OpenRequest(task, period, request.item_id, request.batch_number, needed, names)
            )
        tested = {each.inputs.test.key: self._tier(each, result) for each in result.evaluations}
        tiers = [
            tested.get(test.key)
            or Tier.untested(test, reader.frames.get(test.frame_id), stale.get(test.key, test.stale_reason))
            for test in tests
        ]
        for own in by(tiers, "test.contract.id").values():
            self._certify(own)

    def _inputs(self, test: PlannedTest) -> Inputs:
        previous = self._summaries.get(_series(test))
        return replace(self._reader.inputs(test), previous=previous, is_closed=test.test_key in self._closed)

    def _tier(self, evaluation: Evaluation, result: PeriodResult) -> Tier:
        inputs, outcome = evaluation.inputs, evaluation.outcome
        test, contract, frame = inputs.test, inputs.contract, inputs.fetched.frame
        if outcome.status in ("met", "violated"):
            self._summaries[_series(test)] = outcome.summary
        rules = rules_of(frame, outcome.kept) if contract.keeps_labels else {}
        if test.test_key not in self._closed and result.closes(evaluation):
            self._closed[test.test_key] = rules
            self._decisions.thresholds += [
                FrozenThreshold(test.test_key, frame.header.frame_id, spelling, *as_columns(rule))
                for spelling, rule in rules.items()
            ]
        frozen, notes = self._closed.get(test.test_key), contract.notes(inputs.evidence, outcome.sample)
        if outcome.status == "insufficient" and frozen is None:
            if not contract.is_external:
                outcome = replace(
                    outcome, reason=certificates.with_next_step(evaluation, result, self._settings.budget)
                )
            if inputs.hidden:
                notes.append("Answers that the queue did not ask for are read, at no cost, as it reaches their items.")
            if not_blind := inputs.non_blind_answers:
                notes.append(f"Answers that were not blind do not count; labelcert_excluded_answers has {not_blind:,}.")
        return Tier(test, outcome, frame, evaluation, stricter(frozen or rules, rules), frozen, tuple(notes))

    def _certify(self, tiers: list[Tier]) -> None:
        test, decisions = tiers[0].test, self._decisions
        contract_id = test.contract.id
        if test.is_filling and contract_id in decisions.latest:
            return
        certificate = certificates.certificate(tiers, self._history.get((contract_id, test.period)))
        decisions.certificates.append(certificate)
        decisions.tiers += tiers
        decisions.rules += [rule for tier in tiers for rule in certificates.rules(tier, certificate)]
        if not test.is_after_newest or contract_id not in decisions.latest:
            decisions.latest[contract_id] = test.period
        if certificate.status in ("met", "stale", "violated") and not test.is_after_newest:
            self._last_certified[contract_id] = test.period


def _series(test: PlannedTest) -> tuple[Any, ...]:
    return test.contract.id, test.tier, test.model_version, test.prompt_version
