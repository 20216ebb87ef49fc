"""The cells of several parts or periods as those of one frame."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from labelcert.stats.frame import NO_LABEL, Cells, Floats, Ints
from labelcert.stats.grid import band_of

Key = Callable[[str], str | None]
"""Gives equal values for names that are one label."""


def joined_names(lists: Sequence[Sequence[str]], key: Key, first: Sequence[str] = ()) -> tuple[str, ...]:
    """`first`, and then the other names, sorted and each once."""
    others = {str(key(name)): name for name in dict.fromkeys(name for names in lists for name in names)}
    return (*first, *(others[each] for each in sorted(others.keys() - set(map(str, map(key, first))))))


def recoding(names: Sequence[str], joined: Sequence[str], key: Key) -> Ints:
    """For each code of `names`, its code in `joined`. The last entry serves NO_LABEL."""
    if names == joined:
        return np.append(np.arange(len(names)), NO_LABEL)
    code = {key(name): index for index, name in enumerate(joined)}
    return np.array([*(code[key(name)] for name in names), NO_LABEL], dtype=np.int64)


def joined_cells(parts: Sequence[Cells], key: Key) -> Cells:
    """Each part's cells in turn, in the bands of those cuts that divide none of them."""
    labels, segments = joined_names([p.labels for p in parts], key), joined_names([p.segments for p in parts], str)
    columns = ("weight_class", "earlier_answers", "items", "weight", "lowest", "highest", "subgroup")
    own: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in columns}
    cuts = _between_cells(np.unique(np.concatenate([part.cuts for part in parts]))[::-1], own["lowest"], own["highest"])
    return Cells(
        labels=labels,
        segments=segments,
        cuts=cuts,
        label=np.concatenate([recoding(part.labels, labels, key)[part.label] for part in parts]),
        band=band_of(own["lowest"], cuts),
        segment=np.concatenate([recoding(part.segments, segments, str)[part.segment] for part in parts]),
        votes=np.concatenate([_recoded_votes(part, labels, key) for part in parts]),
        learned=parts[0].learned,
        **own,
    )


def _recoded_votes(part: Cells, labels: Sequence[str], key: Key) -> Ints:
    return np.where(part.votes < 0, part.votes, recoding(part.labels, labels, key)[np.maximum(part.votes, NO_LABEL)])


def _between_cells(cuts: Floats, lowest: Floats, highest: Floats) -> Floats:
    """The cuts below which as many cells end as begin.

    >>> _between_cells(np.array([0.9, 0.7, 0.5]), lowest=np.array([0.9, 0.5]), highest=np.array([1.0, 0.8])).tolist()
    [0.9, 0.5]
    """
    return np.asarray(cuts[np.searchsorted(np.sort(lowest), cuts) == np.searchsorted(np.sort(highest), cuts)])
