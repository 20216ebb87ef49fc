"""The helpers' or rivals' labels as a frame holds them. The macro `_with_votes` describes the digits."""

import json
from collections.abc import Callable, Sequence

import numpy as np

from labelcert.contracts.labeller import Labeller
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


def base_for(listed: Sequence[str]) -> int:
    return max(BASE, FIRST_LISTED + len(listed))


def voters(attributes: str) -> list[Labeller]:
    """Those of a frame. A helper is any version of its source."""
    own = json.loads(attributes)
    return [*map(Labeller, own.get("helpers", ())), *map(Labeller._make, own.get("rivals", ()))]


def decoded_votes(
    attributes: str, listed: str | None, votes: Ints, label: Ints, code_of: Callable[[str], int | None]
) -> Ints:
    """`Cells.votes`, for cells that have these votes and labels. `code_of` gives a listed label's code, if any."""
    keys = json.loads(listed or "[]")
    digits = votes[:, None] // base_for(keys) ** np.arange(len(voters(attributes))) % base_for(keys)
    codes = [NO_LABEL, NO_LABEL, OTHER_LABEL, *(OTHER_LABEL if code is None else code for code in map(code_of, keys))]
    return np.where(digits == AGREES, label[:, None], np.take(codes, digits, mode="clip"))


def has_rivals(attributes: str) -> bool:
    """Whether a frame with these attributes is a comparison's."""
    return "rivals" in json.loads(attributes)
