"""The strata and their sample sizes. Nothing here reads an answer."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from labelcert.contract import Contract
from labelcert.frame import NO_LABEL, Bools, Cells, Floats, Ints, reach_for
from labelcert.outcome import Terms
from labelcert.rates.allocation import apportion, fill
from labelcert.rates.arrays import crossed, parent_of, ratio, sum_before, total
from labelcert.rates.claims import cell_claims, segment_blocks
from labelcert.rates.scale import named_labels, verdicts
from labelcert.rates.stratum_names import stratum_names

MIN_ANSWERS = 2
"""The fewest answers that show a variance."""

LABEL_ANSWERS = 4
"""What a machine label must earn to be sampled apart from the others."""

BAND_ANSWERS = 15
"""A label gets one confidence stratum for each this many answers, up to MAX_BANDS."""

MAX_BANDS = 32

MAX_STRATA = 2000
"""Confidence bands are fewer where they would make more strata than this."""

LIGHT_TAIL = 0.01
"""The lightest items, up to this share of the weight, form one tier."""


@dataclass(frozen=True, eq=False)
class Design:
    """A stratified sample of the cells that have weight. The others bear on no rate, and are never sampled."""

    cells: Cells
    """The cells that have weight. `stratum`, `tier`, `verdict` and `is_known` have an entry for each."""
    place: Ints
    """For each cell of the frame, its index in `cells`, or -1."""
    stratum: Ints
    tier: Ints
    """Items in one tier differ in weight by less than a factor of four, but for the light tail."""
    verdict: Ints
    is_known: Bools
    """The known cells are the last stratum, which is taken whole."""
    items: Ints
    """Per stratum, like `sample_size` and `names`."""
    sample_size: Ints
    names: tuple[str, ...]
    least_apart: int
    """How many sampled items of a stratum a machine label needs to be estimated apart from the stratum's others."""


_designs: WeakKeyDictionary[Cells, dict[tuple[Contract, int], Design]] = WeakKeyDictionary()


def design_for(contract: Contract, cells: Cells, size: int) -> Design:
    """The design of `size` answers, kept for as long as `cells` lives."""
    known = _designs.setdefault(cells, {})
    if (contract, size) not in known:
        known[contract, size] = _draw_up(contract, cells, size)
    return known[contract, size]


def known_cells(contract: Contract, cells: Cells) -> Bools:
    """The cells whose reference labels predate the sample. However those items were chosen, they are known exactly."""
    return np.asarray((cells.earlier_answers >= contract.annotators_per_item) & (not contract.is_external))


def reach(contract: Contract, cells: Cells, terms: Terms) -> Floats:
    """The share of the order, per cell, that holds the contract's sample."""
    design = design_for(contract, cells, terms.sample_size)
    return np.asarray(np.r_[reach_for(design.sample_size, design.items)[design.stratum], 0.0][design.place])


def _draw_up(contract: Contract, frame: Cells, size: int) -> Design:
    has_weight = frame.weight > 0
    cells = frame.take(has_weight)
    is_known = known_cells(contract, cells)
    unknown = cells.take(~is_known)
    size = 0 if contract.is_external else min(max(size, 0), unknown.size)
    is_uniform = contract.design == "uniform" or not size
    own_stratum, own_tier, expected = _strata(contract, unknown, 0 if is_uniform else size)
    own_items = total(own_stratum, unknown.items).astype(np.int64)
    sample_size = apportion(total(own_stratum, expected), own_items, size, MIN_ANSWERS)
    stratum, tier = np.full(len(is_known), len(own_items)), np.zeros(len(is_known), dtype=np.int64)
    stratum[~is_known], tier[~is_known] = own_stratum, own_tier
    items = total(stratum, cells.items).astype(np.int64)
    return Design(
        cells=cells,
        place=np.where(has_weight, np.cumsum(has_weight) - 1, -1),
        stratum=stratum,
        tier=tier,
        verdict=verdicts(contract, cells),
        is_known=is_known,
        items=items,
        sample_size=np.r_[sample_size, items[len(own_items) :]],
        names=stratum_names(contract, unknown, own_stratum) + ("known",) * bool(is_known.any()),
        least_apart=MIN_ANSWERS if is_uniform else BAND_ANSWERS,
    )


def _strata(contract: Contract, cells: Cells, size: int) -> tuple[Ints, Ints, Floats]:
    """Each cell's stratum, its tier, and the answers that it earns. A size of 0 gives one stratum."""
    if not size:
        stratum = np.zeros(len(cells.items), dtype=np.int64)
        return stratum, _tiers(cells, stratum), cells.items.astype(float)
    verdict = verdicts(contract, cells)
    block, expected = _expected_answers(contract, cells, verdict, size)
    tier = _tiers(cells, block)
    by_label = _split_by_label(contract, cells, crossed(block, tier), verdict, expected)
    return _split_by_confidence(cells, by_label, expected), tier, expected


def _expected_answers(contract: Contract, cells: Cells, verdict: Ints, size: int) -> tuple[Ints, Floats]:
    """Each cell's block of segments, and the answers that it earns, which never exceed its items."""
    claim = np.maximum(cell_claims(contract, cells, verdict, size), 1e-100)
    block, answers = segment_blocks(cells, claim, size)
    expected = np.zeros(len(claim))
    members = np.split(np.argsort(block, kind="stable"), np.cumsum(np.bincount(block))[:-1])
    for own, count in zip(members, answers, strict=True):
        expected[own] = fill(claim[own], np.zeros(len(own)), cells.items[own].astype(float), count)
    return block, np.maximum(expected, 1e-100)


def _tiers(cells: Cells, block: Ints) -> Ints:
    """Pairs of weight classes, with the light tail of each block as one."""
    lightest_first = crossed(block, -(cells.weight_class // 2))
    parent = parent_of(lightest_first, block)
    share = total(lightest_first, cells.weight) / total(block, cells.weight)[parent]
    in_tail = np.round(sum_before(parent, share) + share, 9) < LIGHT_TAIL
    return np.where(in_tail[lightest_first], -1, cells.weight_class // 2)


def _split_by_label(contract: Contract, cells: Cells, parent: Ints, verdict: Ints, expected: Floats) -> Ints:
    """Set apart the abstentions, the labels aimed at, and every other label that earns enough answers."""
    child = crossed(parent, verdict)
    is_special = (verdict == NO_LABEL) | np.isin(cells.label, named_labels(contract, cells.labels))
    can_afford = np.round(total(parent, expected), 6)[parent] >= 2 * LABEL_ANSWERS
    earns = np.round(total(child, expected), 6)[child] >= LABEL_ANSWERS
    is_apart = can_afford & (is_special | (earns & (not contract.labels)))
    return crossed(parent, np.where(is_apart, verdict, NO_LABEL - 1))


def _split_by_confidence(cells: Cells, parent: Ints, expected: Floats) -> Ints:
    """Cut each parent into runs of confidence bands that earn about equal answers."""
    band = crossed(parent, -cells.band)
    owner, earned = parent_of(band, parent), total(band, expected)
    whole = total(owner, earned)
    count = np.clip(np.round(whole, 6) // BAND_ANSWERS, 1, max(min(MAX_BANDS, MAX_STRATA // len(whole)), 1))[owner]
    middle = ratio(sum_before(owner, earned) + earned / 2, whole[owner])
    run = np.clip(np.floor(np.round(middle * count, 6)), 0, count - 1).astype(np.int64)
    return crossed(parent, run[band])
