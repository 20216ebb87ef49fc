"""The plan of a build: each contract's periods and tiers, with their frames and sample sizes."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime, timezone

from labelcert.contract import Contract
from labelcert.engine import inputs
from labelcert.engine.changes import Changes
from labelcert.engine.frame_choice import FrameChooser
from labelcert.engine.keys import period_order
from labelcert.engine.periods import WHOLE, choose_periods, future_periods
from labelcert.engine.remarks import with_remarks
from labelcert.engine.rows import grouped
from labelcert.engine.rules import KEEP_ALL
from labelcert.engine.settings import Settings
from labelcert.engine.sizes import with_sizes
from labelcert.engine.slot import Slot
from labelcert.outcome import Row


def plan(
    settings: Settings,
    slices: list[Row],
    answer_tallies: list[Row],
    vocabulary: list[Row],
    left_out_periods: list[Row],
    drift: list[Row],
    ledger: Callable[[str], list[Row]],
    warn: Callable[[str], None],
) -> list[Slot]:
    """Check the inputs, then plan. Nothing is written to a ledger unless this returns."""
    frames = sorted(ledger("labelcert_ledger_frames"), key=lambda frame: (frame["freeze_number"], frame["frame_id"]))
    contracts = _checked_contracts(settings, slices, answer_tallies, frames, warn)
    answers, looks, requests = (ledger(f"labelcert_ledger_{name}") for name in ("answers", "looks", "requests"))
    handing_on = {row["test_key"] for row in ledger("labelcert_ledger_tiers") if row["threshold"] != KEEP_ALL}
    history, begun = ledger("labelcert_certificate_history"), {look["test_key"] for look in looks}
    changes = Changes(settings, frames, answers, requests, left_out_periods)
    chooser = FrameChooser(settings, contracts, slices, drift, frames, history, begun, changes)
    slots = [slot for contract in contracts for slot in _slots(contract, chooser, handing_on, warn)]
    slots = with_remarks(slots, settings, answer_tallies, vocabulary, answers)
    answer_counts: Counter[str] = Counter()
    for row in answer_tallies:
        answer_counts[row["task"]] += row["row_count"]
    answer_counts |= Counter(task for task, _, _ in grouped(answers, "task", "item_id", "annotator_id"))
    return with_sizes(slots, settings, looks, requests, answer_counts)


def _checked_contracts(
    settings: Settings, slices: list[Row], answer_tallies: list[Row], frames: list[Row], warn: Callable[[str], None]
) -> list[Contract]:
    known = {(row["task"], row["source"]) for row in slices}
    known |= {(row["task"], row["source"]) for row in frames if not slices or _is_named(row, settings)}
    contracts = [inputs.resolve(contract, known) for contract in settings.contracts]
    contracts = [replace(each, labels=settings.task(each.task).without_aliases(each.labels)) for each in contracts]
    for contract in contracts:
        inputs.check_labels(contract, settings.task(contract.task), slices, answer_tallies)
    for warning in settings.unknown_tasks({task for task, _ in known}):
        warn(warning)
    return contracts


def _is_named(frame: Row, settings: Settings) -> bool:
    """Whether a contract names this frame's source, which keeps it known after its predictions are purged."""
    return any(frame["source"] in c.source and c.task in (None, frame["task"]) for c in settings.contracts)


def _slots(
    contract: Contract, chooser: FrameChooser, handing_on: set[str], warn: Callable[[str], None]
) -> Iterator[Slot]:
    """`handing_on` are the tests of closed tiers that leave some items."""
    present, frozen, started = chooser.periods(contract)
    future = future_periods(present | frozen, datetime.now(timezone.utc).date())
    periods, filling = choose_periods(contract, chooser.settings, present - future, frozen - future, started, warn)
    newest = max(map(period_order, present - future), default=None)
    if not periods and not filling and not present & future:
        since = f" from period {contract.since} on" if present else ""
        yield Slot(contract, WHOLE, waiting_reason=f"labelcert_predictions has no rows{since}. Load some.")
    for period in periods:
        start = Slot(contract, period, is_after_newest=newest is not None and period_order(period) > newest)
        yield (slot := chooser.with_frame(start))
        while slot.test_key in handing_on and not (slot.is_last_tier or slot.stale_reason):
            later = replace(start, contract=slot.contract, tier=slot.tier + 1, parent_key=slot.test_key)
            yield (slot := chooser.with_frame(later))
    if filling:
        reason = (
            f"Period {filling} is the newest, so it counts as still filling. It is frozen once a later one "
            "appears, or when labelcert_periods_complete is true."
        )
        yield chooser.unfrozen(Slot(contract, filling, waiting_reason=reason))
    for period in sorted(present & future, key=period_order):
        reason = (
            f"Period {period} lies in the future, so it is not frozen. Correct its rows in labelcert_predictions, "
            "or put a letter before periods that are no calendar dates."
        )
        warn(f"contract '{contract.id}': {reason}")
        yield chooser.unfrozen(Slot(contract, period, waiting_reason=reason, is_after_newest=True))
