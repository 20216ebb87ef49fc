"""Certified thresholds as SQL applies them: one rule for each spelling of a machine label."""

import math
from collections.abc import Mapping

import numpy as np

from labelcert.engine.frames import Frame
from labelcert.stats.frame import Bools

Rules = dict[str, float | None]
"""The least confidence that is kept. None keeps nothing, and -inf every item whatever its confidence."""


def rules_of(frame: Frame, kept: Mapping[str | None, float]) -> Rules:
    labels = {spelling: frame.label_of(spelling) for spelling in frame.code_of_spelling}
    return {spelling: None if label is None else kept.get(label, kept.get(None)) for spelling, label in labels.items()}


def stricter(first: Rules, second: Rules) -> Rules:
    """The rules that keep only what both keep."""
    pairs = {spelling: (rule, second.get(spelling)) for spelling, rule in first.items()}
    return {spelling: None if a is None or b is None else max(a, b) for spelling, (a, b) in pairs.items()}


def looser(first: Rules, second: Rules) -> Rules:
    """The rules that keep what either keeps."""
    both = {spelling: (first.get(spelling), second.get(spelling)) for spelling in first | second}
    return {spelling: min((rule for rule in pair if rule is not None), default=None) for spelling, pair in both.items()}


def as_columns(rule: float | None) -> tuple[float | None, bool]:
    """`threshold` and `keeps_all`."""
    return (None, True) if rule == -math.inf else (rule, False)


def cells_kept_by(frame: Frame, rules: Rules, tie_pieces: int | None) -> Bools:
    """Thresholds are cuts, so no cell straddles one. Of a tie at the threshold, only `tie_pieces` may be kept."""
    cells, by_code = frame.cells, np.full(len(frame.cells.labels) + 1, np.inf)
    for spelling, rule in rules.items():
        if rule is not None:
            by_code[frame.code_of_spelling[spelling]] = rule
    lowest, threshold = np.where(np.isnan(cells.lowest), -np.inf, cells.lowest), by_code[cells.label]
    is_within = True if tie_pieces is None else cells.subgroup <= tie_pieces
    return np.asarray((lowest > threshold) | ((lowest == threshold) & is_within))
