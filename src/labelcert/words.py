"""Numbers as messages and statements give them."""

from collections.abc import Sequence


def percent(share: float) -> str:
    """0.1 is `10%` and 0.025 is `2.5%`."""
    return f"{share * 100:.10g}%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def in_periods(periods: Sequence[str]) -> str:
    """The words that name a window, or none for a single period."""
    return f" in the {len(periods):,} periods from {periods[0]} to {periods[-1]}" if len(periods) > 1 else ""
