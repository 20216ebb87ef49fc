"""Whether people agree with the machine more often when they can see its answer."""

from collections.abc import Mapping

from labelcert.outcome import Row
from labelcert.people.intervals import columns, count_interval, difference

_COUNTS = ("blind_answers", "blind_agreements", "non_blind_answers", "non_blind_agreements")


def anchoring(counts: Mapping[str, int], confidence: float) -> Row:
    """The counts, both rates of agreement with the machine, and the non-blind rate less the blind one."""
    row: Row = {name: int(counts[name]) for name in _COUNTS}
    blind = count_interval(row["blind_agreements"], row["blind_answers"], confidence)
    non_blind = count_interval(row["non_blind_agreements"], row["non_blind_answers"], confidence)
    gap = difference(non_blind, blind) if blind and non_blind else None
    return row | columns(blind, "blind_rate") | columns(non_blind, "non_blind_rate") | columns(gap, "difference")
