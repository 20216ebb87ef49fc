"""Certified thresholds as SQL applies them: one rule for each spelling of a machine label."""

import numpy as np

from labelcert.engine.tallies import Frame
from labelcert.frame import Cells

KEEP_ALL = -1e301
"""The threshold below every confidence. The macro `_is_kept` gives this value to an item without one."""

Rules = dict[str, float | None]


def rules_of(frame: Frame, kept: dict[str | None, float]) -> Rules:
    rules: Rules = {}
    for spelling in frame.code_of_spelling:
        label = frame.label_of(spelling)
        threshold = None if label is None else kept.get(label, kept.get(None))
        rules[spelling] = None if threshold is None else max(threshold, KEEP_ALL)
    return rules


def stricter(first: Rules, second: Rules) -> Rules:
    """The rules that keep only what both keep."""
    pairs = {spelling: (rule, second.get(spelling)) for spelling, rule in first.items()}
    return {spelling: None if a is None or b is None else max(a, b) for spelling, (a, b) in pairs.items()}


def cells_kept_by(frame: Frame, rules: Rules) -> np.ndarray:
    thresholds = {frame.code_of_spelling[spelling]: rule for spelling, rule in rules.items() if rule is not None}
    return kept_cells(frame.cells, thresholds)


def kept_cells(cells: Cells, thresholds: dict[int, float]) -> np.ndarray:
    """Which cells clear the threshold of their label code. Thresholds are cuts, so no cell straddles one."""
    by_code = np.full(len(cells.labels) + 1, np.inf)
    by_code[list(thresholds)] = list(thresholds.values())
    return np.asarray(np.nan_to_num(cells.lowest, nan=KEEP_ALL) >= by_code[cells.label])
