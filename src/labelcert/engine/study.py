"""One build's statistics: every task and period in turn, and the rows that they add to each table."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from labelcert import people, rates, risk
from labelcert.engine import diagnostics
from labelcert.engine.certificates import certificate
from labelcert.engine.cutoffs import cell_cutoffs, pool_key, slots_by_frame
from labelcert.engine.evidence import Evidence
from labelcert.engine.keys import period_order
from labelcert.engine.looks import changed_probabilities
from labelcert.engine.period import PeriodResult, run_period
from labelcert.engine.rows import grouped
from labelcert.engine.rules import Rules, rules_of, stricter
from labelcert.engine.settings import Settings
from labelcert.engine.slot import Slot
from labelcert.engine.tallies import Frame
from labelcert.engine.tier import Tier, rule_rows, stale_rates, untested, with_next_step
from labelcert.engine.trial import Trial
from labelcert.errors import PARTIAL_BUILD, InputError
from labelcert.outcome import Row


class Study:
    def __init__(
        self,
        settings: Settings,
        frames: dict[int, Frame],
        evidence: Evidence,
        anchoring: list[Row],
        *,
        looks: list[Row],
        requests: list[Row],
        tiers: list[Row],
    ) -> None:
        self._settings, self._frames, self._evidence = settings, frames, evidence
        self._anchoring = {row.pop("frame_id"): row for row in anchoring}
        self._looks, self._requests = grouped(looks, "task", "period"), grouped(requests, "task", "period")
        self._closed: dict[str | None, Rules] = {
            key: {row["spelling"]: row["threshold"] for row in rows} for key, rows in grouped(tiers, "test_key").items()
        }
        self._precedents: dict[Any, risk.Precedent | None] = {}
        self._last_rates: dict[str, Tier] = {}
        self._latest: dict[str, Row] = {}
        self._last_certified: dict[str, list[Row]] = {}
        self._tables: defaultdict[str, list[Row]] = defaultdict(list)

    def tables(self, slots: list[Slot]) -> dict[str, list[Row]]:
        self._check_pools(slots)
        in_order = sorted(slots, key=lambda slot: (period_order(slot.period), slot.contract.id, slot.tier))
        for task in sorted({str(slot.contract.task) for slot in slots}):
            periods: dict[str, list[Slot]] = {}
            for slot in in_order:
                if slot.contract.task == task:
                    periods.setdefault(slot.period, []).append(slot)
            for period, own in periods.items():
                responders, responses = self._evidence.responders(task, frozenset(slot.contract.frame for slot in own))
                result = self._period(task, period, own, responses)
                self._tables["open_requests"] += [
                    request | {"answered_by": ", ".join(sorted(responders.get(request["item_id"], ()))) or None}
                    for request in result.open_requests
                ]
        for row in self._latest.values():
            row["is_latest"] = True
        for rows in self._last_certified.values():
            for row in rows:
                row["is_last_certified"] = True
        return self._tables

    def _check_pools(self, slots: list[Slot]) -> None:
        for frame_id, own in slots_by_frame(slots).items():
            if frame := self._frames.get(frame_id or 0):
                cutoffs = cell_cutoffs(frame, own)
                if self._evidence.pool_keys(frame) != ({pool_key(frame, cutoffs)} if cutoffs.any() else set()):
                    raise InputError(PARTIAL_BUILD)

    def _period(self, task: str, period: str, slots: list[Slot], responses: dict[str, int]) -> PeriodResult:
        looks = self._looks[task, period]
        trials = [self._trial(slot) for slot in slots if slot.frame_id in self._frames and not slot.stale_reason]
        reasons = {trial.slot: trial.stale_reason or changed_probabilities(trial, looks) for trial in trials}
        stale = {slot: reason for slot, reason in reasons.items() if reason}
        trials = [trial for trial in trials if trial.slot not in stale]
        result = run_period(trials, self._settings, looks, self._requests[task, period], responses, forecast=True)
        self._tables["looks"] += result.spent_looks
        self._tables["requests"] += result.new_requests
        tested = {trial.slot: self._tested(trial, result) for trial in result.trials}
        by_contract: dict[str, list[tuple[Tier, list[str], list[str]]]] = {}
        for slot in slots:
            frame = self._frames.get(slot.frame_id or 0)
            idle = replace(slot, stale_reason=stale.get(slot, slot.stale_reason))
            entry = tested.get(slot) or (untested(idle, frame), [], [])
            by_contract.setdefault(slot.contract.id, []).append(entry)
        for entries in by_contract.values():
            self._certify([tier for tier, *_ in entries], *entries[-1][1:])
        return result

    def _trial(self, slot: Slot) -> Trial:
        trial = self._evidence.trial(slot, self._frames[slot.frame_id or 0])
        return replace(trial, previous=self._precedents.get(_lineage(slot)), is_closed=slot.test_key in self._closed)

    def _tested(self, trial: Trial, result: PeriodResult) -> tuple[Tier, list[str], list[str]]:
        """The trial's tier, and what its reason says first and last. Its own tables get their rows here."""
        slot, contract, outcome = trial.slot, trial.contract, result.outcomes[trial]
        frame, notes = self._frames[slot.frame_id or 0], list[str]()
        tables = outcome.tables | diagnostics.trial_tables(trial, outcome, self._anchoring.get(slot.frame_id))
        tables["forecast"] = [row | {"is_forecast": True} for row in tables.get("forecast", [])]
        tier = Tier(slot, outcome, frame, result.looks[trial])
        if isinstance(outcome, rates.RateOutcome):
            if before := self._last_rates.get(contract.id):
                assert isinstance(before.outcome, rates.RateOutcome)
                changes = rates.changes(contract, before.outcome, outcome)
                tables["changes"] = [row | {"previous_period": before.slot.period} for row in changes]
            self._last_rates[contract.id] = tier
        if isinstance(outcome, risk.RiskOutcome):
            if outcome.status in ("met", "violated"):
                self._precedents[_lineage(slot)] = outcome.precedent
            if trial in result.closing and slot.test_key not in self._closed:
                self._closed[slot.test_key] = rules_of(frame, outcome.kept)
                self._tables["tiers"] += [
                    {"test_key": slot.test_key, "frame_id": slot.frame_id, "spelling": spelling, "threshold": rule}
                    for spelling, rule in self._closed[slot.test_key].items()
                ]
            rules, frozen = rules_of(frame, outcome.kept), self._closed.get(slot.test_key)
            tier = replace(tier, rules=stricter(frozen or rules, rules), frozen_rules=frozen)
            notes += filter(None, [people.disagreement_note(contract, tables["agreement"])])
        if outcome.status == "insufficient" and not tier.is_closed:
            if not contract.is_external:
                is_asking = bool(result.open_requests and len(outcome.wants))
                reason = with_next_step(tier, self._settings.budget, result.budget_left, is_asking=is_asking)
                tier = replace(tier, outcome=replace(outcome, reason=reason))
            if trial.hidden:
                notes.append("Answers that the queue did not ask for are read, at no cost, as it reaches their items.")
            if not_blind := self._anchoring.get(slot.frame_id, {}).get("non_blind_answers"):
                notes.append(f"Answers that were not blind do not count; labelcert_excluded_answers has {not_blind:,}.")
        for name, rows in tables.items():
            self._tables[name] += [slot.names | row for row in rows]
        return tier, list(trial.notes), notes

    def _certify(self, tiers: list[Tier], causes: list[str], notes: list[str]) -> None:
        slot = tiers[0].slot
        if slot.is_filling and slot.contract.id in self._latest:
            return
        row = certificate(tiers, causes, notes) | {"is_latest": False}
        if not slot.is_after_newest or slot.contract.id not in self._latest:
            self._latest[slot.contract.id] = row
        self._tables["certificates"].append(row)
        if slot.contract.kind == "ppi" and row["status"] == "stale":
            self._tables["prevalence"] += stale_rates(tiers[0])
        if slot.contract.kind != "selective_risk":
            return
        rules = [rule_rows(tier, is_kept=row["status"] == "met") for tier in tiers]
        self._tables["rules"] += [rule for own in rules for rule in own]
        if row["status"] in ("met", "stale", "violated") and not slot.is_after_newest:
            self._last_certified[slot.contract.id] = rules[0]


def _lineage(slot: Slot) -> tuple[Any, ...]:
    return slot.contract.id, slot.tier, slot.model_version, slot.prompt_version
