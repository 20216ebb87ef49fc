"""Names of strata that a reader understands."""

import numpy as np

from labelcert import grid
from labelcert.contract import Contract
from labelcert.frame import NO_LABEL, Cells, Ints


def stratum_names(contract: Contract, cells: Cells, stratum: Ints) -> tuple[str, ...]:
    """Such as `3: label toxic, confidence 0.5 to 0.62`. The number keeps the names apart."""
    count = np.bincount(stratum)
    if len(count) <= 1:
        return ("all",) * len(count)
    members = np.split(np.argsort(stratum, kind="stable"), np.cumsum(count)[:-1])
    return tuple(f"{number}: {_describe(contract, cells, own)}" for number, own in enumerate(members, 1))


def _describe(contract: Contract, cells: Cells, own: Ints) -> str:
    parts = []
    if len(cells.segments) > 1:
        parts.append(_one_or_many("segment", cells.segments, cells.segment[own]))
    parts.append(_one_or_many("label", cells.labels, cells.label[own]))
    if contract.weight:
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
