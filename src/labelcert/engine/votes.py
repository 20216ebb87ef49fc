"""The helpers' labels as a frame holds them. The macro `_with_votes` describes the digits."""

import json
from collections.abc import Mapping, Sequence

import numpy as np

from labelcert.stats.frame import NO_LABEL, OTHER_LABEL, Ints

NO_VOTE, AGREES, DIFFERS, FIRST_LISTED, BASE = 0, 1, 2, 3, 16

MAX_PATTERNS = 5000
"""Votes tell all labels apart where that allows at most so many combinations. This bounds a frame's cells."""


def vote_labels(commonest: Sequence[str], named: Sequence[str], helpers: int) -> list[str]:
    """The labels that votes tell apart: the named ones, and then the source's commonest, for as long as they fit."""
    listed = list(dict.fromkeys([*named, *commonest]))[: BASE - FIRST_LISTED]
    while len(listed) > max(len(named), 1) and len(commonest) * (len(listed) + 1) ** helpers > MAX_PATTERNS:
        listed.pop()
    return listed


def decoded_votes(
    attributes: str, listed: str | None, votes: Ints, label: Ints, code_of_key: Mapping[str, int]
) -> Ints:
    """`Cells.votes`, for cells that have these votes and labels."""
    digits = votes[:, None] // BASE ** np.arange(len(json.loads(attributes).get("helpers", ()))) % BASE
    codes = [
        NO_LABEL,
        NO_LABEL,
        OTHER_LABEL,
        *(code_of_key.get(key, OTHER_LABEL) for key in json.loads(listed or "[]")),
    ]
    return np.where(digits == AGREES, label[:, None], np.take(codes, digits, mode="clip"))
