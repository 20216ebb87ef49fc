"""The plan of a build: each contract's periods and tiers, with their frames and sample sizes."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime, timezone

from labelcert.contracts import Contract
from labelcert.engine import input_checks
from labelcert.engine.changes import Changes
from labelcert.engine.frame_choice import FrameChooser
from labelcert.engine.freezing import new_parts
from labelcert.engine.frozen import FrozenFrames
from labelcert.engine.grouping import by
from labelcert.engine.history import History
from labelcert.engine.identity import Identity
from labelcert.engine.keys import period_order
from labelcert.engine.ledgers import Certificate, ClosedTier, FrameRecord, FrozenAnswer, Look, Request
from labelcert.engine.periods import WHOLE, choose_periods, future_periods
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.records import AnswerTally, Drift, Slice, Spelling
from labelcert.engine.remarks import with_remarks
from labelcert.engine.session import Session, Table
from labelcert.engine.settings import PREFIX, Settings
from labelcert.engine.sizes import with_sizes
from labelcert.engine.spellings import with_abstentions
from labelcert.engine.top_ups import TopUps
from labelcert.engine.votes import voters
from labelcert.engine.windows import with_windows


def plan_tests(
    session: Session,
    *,
    slices: Table,
    live_answers: Table,
    answer_tallies: Table,
    vocabulary: Table,
    drift: Table,
    frame_items: Table,
    frames: Table,
    answers: Table,
    looks: Table,
    requests: Table,
    tiers: Table,
    history: Table,
) -> list[PlannedTest]:
    """Check the inputs, then plan. The last seven tables are the ledgers. None is written unless this returns."""
    settings, machine, people = session.settings, slices.records(Slice), answer_tallies.records(AnswerTally)
    frozen = sorted(frames.records(FrameRecord), key=lambda frame: (frame.freeze_number, frame.frame_id))
    read, spent, asked = answers.records(FrozenAnswer), looks.records(Look), requests.records(Request)
    contracts = _checked_contracts(session, machine, people, frozen)
    changes = Changes(settings, frozen, read, asked, live_answers, frame_items)
    past = History(history.records(Certificate), {contract.id for contract in contracts})
    compared, top_ups = (
        FrozenFrames(frozen, machine, drift.records(Drift)),
        TopUps(settings, frozen, spent, asked, read),
    )
    chooser = FrameChooser(settings, contracts, compared, past, changes, top_ups)
    identity = Identity(chooser, {look.test_key for look in spent})
    handing_on = {each.test_key for each in tiers.distinct(ClosedTier) if each.rule != -math.inf}
    tests = [test for contract in contracts for test in _tests_of(contract, identity, handing_on, session.warn)]
    every_part = [*frozen, *new_parts(settings, tests, frozen)]
    tests = list(map(identity.with_key, with_windows(tests, contracts, every_part, changes)))
    tests += [standing for test in tests for standing in identity.standing(test)]
    tests = with_remarks(tests, settings, people, vocabulary.records(Spelling), read)
    tests = with_abstentions(tests, settings, machine)
    answer_counts: Counter[str] = Counter()
    for each in people:
        answer_counts[each.task] += each.row_count
    answer_counts |= Counter(task for task, _, _ in {(each.task, each.item_id, each.annotator_id) for each in read})
    tests = with_sizes(tests, settings, every_part, spent, asked, answer_counts)
    return [test._replace(build_id=session.build_id) for test in tests]


def _checked_contracts(
    session: Session, slices: list[Slice], tallies: list[AnswerTally], frames: list[FrameRecord]
) -> list[Contract]:
    settings = session.settings
    known = {(each.task, each.source) for each in slices}
    known |= {(frame.task, frame.source) for frame in frames if not slices or _is_named(frame, settings)}
    named = {
        name for c in settings.contracts for name in (*c.other_sources, *(each.source for each in c.compared_with))
    }
    known |= {
        (f.task, str(each.source)) for f in frames if named for each in voters(f.attributes) if each.source in named
    }
    contracts = [input_checks.resolve(contract, known, settings) for contract in settings.contracts]
    for contract in contracts:
        input_checks.check_labels(contract, settings.task(contract.task), slices, tallies)
    periods = {each.period for each in slices} | {frame.period for frame in frames}
    warnings = settings.unknown_tasks({task for task, _ in known}) + settings.unknown_periods(periods, PREFIX)
    warnings += [each for own in contracts for each in own.unknown_periods(periods, f"contract '{own.id}': ")]
    answered = by(tallies, "task")
    for task, own in by(slices, "task").items():
        labels = [each.label for each in own] + [each.label for each in answered[task]]
        warnings += [f"task '{task}': {hint}" for hint in settings.task(task).hints_of_sets(labels)]
    for warning in warnings:
        session.warn(warning)
    return contracts


def _is_named(frame: FrameRecord, settings: Settings) -> bool:
    """Whether a contract names this frame's source, which keeps it known after its predictions are purged."""
    return any(frame.source in c.source and c.task in (None, frame.task) for c in settings.contracts)


def _tests_of(
    contract: Contract, identity: Identity, handing_on: set[str], warn: Callable[[str], None]
) -> Iterator[PlannedTest]:
    """`handing_on` are the tests of closed tiers that leave some items."""
    chooser = identity.chooser
    present, frozen, started = chooser.periods(contract)
    future = future_periods(present | frozen, datetime.now(timezone.utc).date())
    periods, filling = choose_periods(contract, chooser.settings, present - future, frozen - future, started, warn)
    newest = max(map(period_order, present - future), default=None)
    if not periods and not filling and not present & future:
        since = f" from period {contract.since} on" if present else ""
        yield PlannedTest(
            contract.of_period(WHOLE), WHOLE, waiting_reason=f"labelcert_predictions has no rows{since}. Load some."
        )
    for period in periods:
        is_after_newest = newest is not None and period_order(period) > newest
        start = PlannedTest(contract.of_period(period), period, is_after_newest=is_after_newest)
        yield from (tests := chooser.with_frames(start))
        test = tests[0]
        while not (test.is_last_tier or test.stale_reason) and (key := identity.with_key(test).test_key) in handing_on:
            later = start._replace(contract=test.contract, tier=test.tier + 1, parent_key=key)
            (test,) = chooser.with_frames(later, chooser.frozen.item_count(test.frame_ids) * test.is_first_stage)
            yield test
    if filling:
        reason = (
            f"Period {filling} is the newest, so it counts as still filling. It is frozen once a later one "
            "appears, or when labelcert_periods_complete is true."
        )
        yield chooser.unfrozen(PlannedTest(contract.of_period(filling), filling, waiting_reason=reason))
    for period in sorted(present & future, key=period_order):
        reason = (
            f"Period {period} lies in the future, so it is not frozen. Correct its rows in labelcert_predictions, "
            "or put a letter before periods that are no calendar dates."
        )
        warn(f"contract '{contract.id}': {reason}")
        yield chooser.unfrozen(
            PlannedTest(contract.of_period(period), period, waiting_reason=reason, is_after_newest=True)
        )
