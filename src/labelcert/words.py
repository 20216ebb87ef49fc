"""Numbers as messages and statements give them."""

import math
from collections.abc import Iterable, Sequence

MAX_SIZES = 6


def percent(share: float) -> str:
    """0.1 is `10%` and 0.025 is `2.5%`."""
    return f"{share * 100:.10g}%"


def decimal(value: float, digits: int, sign: str = "") -> str:
    """With further digits where it would otherwise read as 0 or 100.

    >>> decimal(12.34, 1), decimal(0.04, 1), decimal(99.96, 0), decimal(0, 1)
    ('12.3', '0.04', '99.96', '0.0')
    """
    while round(value, digits) in (0, 100) and round(value, digits) != round(value, 9):
        digits += 1
    return f"{value + 0:{sign}.{digits}f}"


def rounded_percent(share: float, digits: int = 1) -> str:
    return decimal(100 * share, digits) + "%"


def rounded(estimate: float, lower: float, upper: float, sign: str = "") -> tuple[str, str, str]:
    """To two digits of the interval's width, and outwards, so that the printed interval holds the computed one.

    >>> rounded(12.345, 10.06, 14.91), rounded(12.345, 12.345, 12.345)
    (('12.3', '10.0', '15.0'), ('12.35', '12.35', '12.35'))
    """
    if upper == lower:
        return (exact := f"{estimate + 0:{sign}.4g}"), exact, exact
    digits = max(1 - math.floor(math.log10(upper - lower)), 0)
    low, high = math.floor(lower * 10**digits) / 10**digits, math.ceil(upper * 10**digits) / 10**digits
    return decimal(estimate, digits, sign), f"{low:{sign}.{digits}f}", f"{high:{sign}.{digits}f}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def in_periods(periods: Sequence[str]) -> str:
    """The words that name a window, or none for a single period."""
    return f" in the {len(periods):,} periods from {periods[0]} to {periods[-1]}" if len(periods) > 1 else ""


def joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def with_versions(source: str, versions: Iterable[Sequence[str | None]]) -> str:
    """A source with its pairs of a model version and a prompt version.

    >>> with_versions("llm", [("m1", "v3")]), with_versions("llm", [("", None)])
    ('llm (model m1, prompt v3)', 'llm')
    """
    named = (zip(("model", "prompt"), version, strict=True) for version in versions)
    stated = (", ".join(f"{name} {value}" for name, value in pairs if value) for pairs in named)
    return f"{source} ({names})" if (names := "; ".join(filter(None, stated))) else source


def earlier_samples(sizes: Sequence[int]) -> str:
    """The sentence that ends a statement whose sample has had other sizes."""
    if not sizes:
        return ""
    listed = joined([f"{size:,}" for size in sizes])
    listed = listed if len(sizes) <= MAX_SIZES else f"{len(sizes):,} sizes, from {min(sizes):,} to {max(sizes):,}"
    return f" Earlier samples had {listed} items; this assumes that their results did not decide when to stop."
