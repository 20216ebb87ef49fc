"""Confidences that come as words, or as one label's probability."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import BeforeValidator

from labelcert import checks
from labelcert.errors import InputError
from labelcert.stats.frame import Cells

MIN_ITEMS = 10
"""With this many items of each label, two labels' confidences hardly ever fail to overlap by chance."""


def _order(value: Any) -> tuple[str, ...]:
    words = tuple(word.strip().lower() for word in checks.texts(value))
    if len(words) == 1 or len(set(words)) < len(words):
        raise InputError("list each word once, from the least sure to the surest, such as [low, medium, high]")
    if not all(any(map(str.isalpha, word)) for word in words):
        raise InputError("list only words; numbers need no order")
    return words


Order = Annotated[tuple[str, ...], BeforeValidator(_order)]


def ranks(order: Sequence[str]) -> dict[str, str]:
    """The confidence that each word stands for, as text. `labelcert_stg_predictions` counts alike."""
    return {word: str(rank) for rank, word in enumerate(order, start=1)}


class Spread(NamedTuple):
    """The confidences of one machine label."""

    items: int
    lowest: float
    highest: float


def spreads_of(cells: Cells) -> dict[str, Spread]:
    """Those of a frame with two labels. No other can come from a score."""
    if len(cells.labels) != 2:
        return {}
    own = {
        label: cells.take((cells.label == code) & ~np.isnan(cells.lowest)) for code, label in enumerate(cells.labels)
    }
    return {label: Spread(each.size, each.lowest.min(), each.highest.max()) for label, each in own.items() if each.size}


def mistaken_score(spreads: Mapping[str, Spread]) -> str | None:
    """What to tell the user if a cut-off on the confidence gives the label, so that it must be one label's score."""
    if len(spreads) != 2 or any(each.items < MIN_ITEMS or not each.lowest < each.highest for each in spreads.values()):
        return None
    below, above = sorted(spreads, key=lambda label: spreads[label].lowest)
    if spreads[below].highest > spreads[above].lowest:
        return None
    return (
        f"The confidence looks like the score of '{above}': no '{below}' has a higher one than any '{above}', so the "
        f"surest '{below}' labels rank last. Give them 1 minus the score, as the macro labelcert.score_confidence and "
        "the option `--column score=YOURS` do."
    )
