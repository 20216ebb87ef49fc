"""Names of strata that a reader understands."""

import numpy as np

from labelcert.stats import grid
from labelcert.stats.frame import NO_LABEL, Cells, Ints
from labelcert.stats.rates.design import RateDesign


def stratum_names(design: RateDesign, *, is_weighted: bool) -> tuple[str, ...]:
    """Such as `3: label toxic, confidence 0.5 to 0.62`. The number keeps the names apart."""
    cells, stratum = design.cells.take(~design.is_known), design.stratum[~design.is_known]
    count, known = np.bincount(stratum), ("known",) * bool(design.is_known.any())
    if len(count) <= 1:
        return ("all",) * len(count) + known
    members = np.split(np.argsort(stratum, kind="stable"), np.cumsum(count)[:-1])
    return tuple(f"{number}: {_describe(cells, own, is_weighted)}" for number, own in enumerate(members, 1)) + known


def _describe(cells: Cells, own: Ints, is_weighted: bool) -> str:
    parts = []
    if len(cells.segments) > 1:
        parts.append(_one_or_many("segment", cells.segments, cells.segment[own]))
    parts.append(_one_or_many("label", cells.labels, cells.label[own]))
    if is_weighted:
        lightest, heaviest = grid.WEIGHT_CUTS[[cells.weight_class[own].max(), cells.weight_class[own].min()]]
        parts.append(f"weight {lightest:.4g} to {2 * heaviest:.4g}")
    lowest, highest = np.fmin.reduce(cells.lowest[own]), np.fmax.reduce(cells.highest[own])
    if not np.isnan(lowest):
        missing = " or none" if np.isnan(cells.lowest[own]).any() else ""
        parts.append(f"confidence {lowest:.6g} to {highest:.6g}{missing}")
    return ", ".join(parts)


def _one_or_many(noun: str, names: tuple[str, ...], codes: Ints) -> str:
    distinct = np.unique(codes)
    if len(distinct) > 1:
        return f"{len(distinct)} {noun}s"
    return "abstentions" if distinct[0] == NO_LABEL else f"{noun} {names[distinct[0]]}"
