"""The order in which a certificate puts labels forward. No answer bears on it.

An interval that is shown because of how it came out misses more often than it says.
"""

from collections.abc import Iterable, Mapping, Sequence

from labelcert.cli.report import Row
from labelcert.vocabulary import label_key


def ranked(labels: Iterable[str], named: Sequence[str], sizes: Mapping[str, float]) -> list[str]:
    """One spelling of each label: those that the contract names, then the others by the machine's `sizes`."""
    places = {label_key(label): place for place, label in enumerate(named)}
    size_of = {label_key(label): size for label, size in sizes.items()}
    spellings = {label_key(label): label for label in reversed(list(labels))}
    order = sorted(spellings, key=lambda key: (places.get(key, len(places)), -size_of.get(key, 0), key))
    return [spellings[key] for key in order]


def foremost(labels: Iterable[str], named: Sequence[str], sizes: Mapping[str, float], most: int) -> list[str]:
    """The first few of `ranked`. A label that only people gave is never among them, as their answers put it there."""
    known = {label_key(label) for label in (*named, *(label for label, size in sizes.items() if size))}
    return [label for label in ranked(labels, named, sizes) if label_key(label) in known][:most]


def machine_rates(certificate: Row) -> dict[str, float]:
    """Each label's machine rate in the newest period that has any."""
    rows = [row for row in certificate.get("prevalence", []) if row["segment"] == "all"]
    rows = [row for row in rows if row["machine_rate"] is not None]
    return {row["label"]: row["machine_rate"] for row in rows if row["period"] == rows[-1]["period"]}


def cut_note(shown: int, total: int, named: Sequence[str]) -> str:
    rule = "the contract's, then the machine's commonest" if named else "the machine's commonest"
    return f" Showing {shown:,} of {total:,} labels: {rule}." if shown < total else ""
