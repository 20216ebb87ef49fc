"""Which of a contract's periods get a frame."""

import re
from collections.abc import Callable
from datetime import date, timedelta

from labelcert.contracts import Contract
from labelcert.engine.keys import period_order
from labelcert.engine.settings import Settings
from labelcert.errors import InputError

WHOLE = "all"
"""The one period of predictions that have no `period` column."""

MAX_PERIODS = 1000
BACKLOG_ANSWERS = 2000
"""Without `since`, a first build opens only as many periods as this many answers pay for."""

# The year after a day, month or quarter, or a month by its name.
_OUT_OF_ORDER = re.compile(
    r"\D*\d\d?\W.*\b(19|20)\d\d\b|\d\d?/\d\d?/\d\d$"
    r"|([\d\W]*\W)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|tember|ober|ember)?\b",
    re.IGNORECASE,
)


_DATED = re.compile(
    r"(?P<year>\d{4})(?:\W?(?P<unit>[WQH])|[-/._])(?P<first>\d\d?)(?:[-/._](?P<day>\d\d?))?(?!\d)", re.I
)
_COMPACT_DATE = re.compile(r"(?P<year>[2-9]\d{3})(?P<unit>)(?P<first>0[1-9]|1[0-2])(?P<day>[0-3]\d)?$")


def future_periods(periods: set[str], today: date) -> set[str]:
    """None, if all seem to be: they are then those of another calendar."""
    future = {period for period in periods if is_future(period, today)}
    return future if future != periods else set()


def is_future(period: str, today: date) -> bool:
    """Whether a period that reads as a date, week, month or quarter starts after tomorrow, which time zones allow.

    Quarters and halves may be those of a fiscal year, so they may be a year ahead. 2027-10 may be a month or a week.
    """
    if not (found := _DATED.match(period) or _COMPACT_DATE.match(period)):
        return False
    tomorrow, unit = today + timedelta(days=1), (found["unit"] or "").upper()
    start = (int(found["year"]), int(found["first"]), int(found["day"] or 0))
    if unit in ("Q", "H"):
        return start[0] > tomorrow.year + 1
    is_later_week = start[:2] > (tomorrow + timedelta(weeks=1)).isocalendar()[:2]  # some count one ahead of ISO
    is_later_day = start > (tomorrow.year, tomorrow.month, tomorrow.day)
    return is_later_week if unit == "W" else is_later_day and (bool(found["day"]) or is_later_week)


def check_period(period: str, where: str) -> None:
    if _OUT_OF_ORDER.match(period):
        raise InputError(
            f"{where}: periods such as '{period}' do not sort by time, so the latest would be mistaken; put the year "
            "first and use numbers, as in 2025-03-31, 2025-03 or 2025-Q1"
        )


def choose_periods(
    contract: Contract,
    settings: Settings,
    present: set[str],
    frozen: set[str],
    begun: set[str],
    warn: Callable[[str], None],
) -> tuple[list[str], str | None]:
    """The periods to report, oldest first, and the one that is still filling, if any.

    `present` are the task's periods in the predictions, `frozen` those that have a frame, and `begun` those that this
    contract has reported.
    """
    for period in sorted(present):
        check_period(period, "labelcert_predictions")
    periods = sorted(present | frozen, key=period_order)
    if WHOLE in present and len(present) > 1:
        raise InputError(
            f"labelcert_predictions gives some rows of task '{contract.task}' a period and others none; "
            "fill in the period on every row of the task"
        )
    if WHOLE in present:
        return [WHOLE], None
    periods = [period for period in periods if period != WHOLE] or periods
    newest = max(present, key=period_order, default=None)
    filling = newest if newest not in frozen and not settings.periods_complete else None
    periods = [period for period in periods if period != filling]
    if contract.since is not None:
        first = period_order(contract.since)
        periods = [period for period in periods if period_order(period) >= first]
    elif not contract.is_external and periods:
        started = [index for index, period in enumerate(periods) if period in begun]
        skipped = started[0] if started else max(0, len(periods) - max(1, BACKLOG_ANSWERS // max(settings.budget, 1)))
        if not started:  # a window reaches back to the periods that other contracts have frozen
            reached = range(max(len(periods) - int(min(contract.span, len(periods))), 0), skipped)
            skipped = next((index for index in reached if periods[index] in frozen), skipped)
        if skipped and not started:
            warn(
                f"contract '{contract.id}' starts at period {periods[skipped]}. The {skipped} before it would take up "
                f"to {skipped * settings.budget:,} more answers; set `since: '{periods[0]}'` to report them too."
            )
        periods = periods[skipped:]
    if len(periods) > MAX_PERIODS:
        raise InputError(
            f"contract '{contract.id}' has {len(periods):,} periods, and the limit is {MAX_PERIODS:,}; "
            "set `since` to a later period, or make `period` coarser, such as the week"
        )
    return periods, filling
