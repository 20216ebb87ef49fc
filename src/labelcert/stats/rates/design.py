"""The strata and their sample sizes. Nothing here reads an answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from labelcert.stats.arrays import crossed, parent_of, ratio, sum_before, total
from labelcert.stats.frame import NO_LABEL, OTHER_LABEL, Bools, Cells, Floats, Ints, sampling_fraction
from labelcert.stats.rates.allocation import apportion, fill
from labelcert.stats.rates.allocation_weights import Expectation, segment_blocks

MIN_ANSWERS = 2
"""The fewest answers that show a variance."""

LABEL_ANSWERS = 4
"""A machine label gets strata of its own if the allocation gives it this many answers."""

PATTERN_ANSWERS = 8
"""So do the items of which the source and the helpers all said the same things, if it gives them this many."""

BAND_ANSWERS = 15
"""A label gets one confidence stratum for each this many answers, up to MAX_BANDS."""

MAX_BANDS = 32

MAX_STRATA = 2000
"""Confidence bands are fewer where they would make more strata than this."""

SCORE_STEPS = 10
"""Machine scores are rounded to this many steps of their range to form strata."""

LIGHT_TAIL = 0.01
"""The lightest items, up to this share of the weight, form one weight group."""


@dataclass(frozen=True, eq=False)
class RateDesign:
    """A stratified sample of the cells that have weight. The others bear on no rate, and are never sampled."""

    cells: Cells
    """The cells that have weight. `stratum` and the three arrays after it have an entry for each."""
    place: Ints
    """For each cell of the frame, its index in `cells`, or -1."""
    stratum: Ints
    weight_group: Ints
    """Items in one weight group differ in weight by less than a factor of four, except in the group of the lightest."""
    machine_class: Ints
    """The machine's label, or its rounded score."""
    is_known: Bools
    """The known cells are the last stratum, which is taken whole."""
    items: Ints
    """Per stratum, like the two after it."""
    allocation: Floats
    """What the sample is shared by. The known stratum has no entry."""
    sample_size: Ints
    least_apart: int
    """How many sampled items of a stratum a machine label needs to be estimated apart from the stratum's others."""
    is_second_stage: bool = False
    """Whether the frame is itself a sample of the items that the rates speak for."""

    def of_size(self, size: int) -> "RateDesign":
        """The same strata, with another number of answers among them."""
        own = apportion(self.allocation, self.items[: len(self.allocation)], size, MIN_ANSWERS)
        return replace(self, sample_size=np.r_[own, self.items[len(own) :]])

    @property
    def sampling_fractions(self) -> Floats:
        """For each cell of the frame, the share of the order that holds its stratum's sample."""
        return np.asarray(np.r_[sampling_fraction(self.sample_size, self.items)[self.stratum], 0.0][self.place])


def stratified_design(
    frame: Cells,
    size: int,
    is_known: Bools,
    *,
    expect: Callable[[Cells, Ints, int], Expectation] | None,
    named: Ints | None = None,
    scores: Floats | None = None,
) -> RateDesign:
    """Cut the frame into strata, and share `size` answers among them by Neyman allocation.

    The cells that are `is_known` are taken whole, on top of `size`. `expect` is given the others, their machine classes
    and the size; without it the sample is uniform. `named` holds the labels whose rates matter, where not all do. Where
    labels are numbers, `scores` gives each one's value from 0 to 1.
    """
    has_weight = frame.weight > 0
    cells, is_known = frame.take(has_weight), is_known[has_weight]
    machine_class = _machine_classes(cells, scores)
    unknown = cells.take(~is_known)
    size = min(max(size, 0), unknown.size)
    if not (expect and size):
        own_stratum, expected = np.zeros(len(unknown.items), dtype=np.int64), unknown.items.astype(float)
        own_group = _weight_groups(unknown, own_stratum)
    else:
        guess = expect(unknown, machine_class[~is_known], size)
        own_stratum, own_group, expected = _strata(unknown, guess, size, named)
    allocation = total(own_stratum, expected)
    stratum, weight_group = np.full(len(is_known), len(allocation)), np.zeros(len(is_known), dtype=np.int64)
    stratum[~is_known], weight_group[~is_known] = own_stratum, own_group
    items = total(stratum, cells.items).astype(np.int64)
    return RateDesign(
        cells=cells,
        place=np.where(has_weight, np.cumsum(has_weight) - 1, -1),
        stratum=stratum,
        weight_group=weight_group,
        machine_class=machine_class,
        is_known=is_known,
        items=items,
        allocation=allocation,
        sample_size=items,
        least_apart=BAND_ANSWERS if expect and size else MIN_ANSWERS,
        is_second_stage=frame.drawn_from > frame.size,
    ).of_size(size)


def joined_design(frame: Cells, designs: Sequence[RateDesign], *, is_score: bool) -> RateDesign:
    """Independent designs side by side, each with strata of its own. `frame` has all their cells in turn."""

    def stacked(name: str) -> Any:
        return np.concatenate([getattr(design, name) for design in designs])

    has_weight = frame.weight > 0
    first = np.cumsum([0, *(len(design.items) for design in designs)])
    return RateDesign(
        cells=frame.take(has_weight),
        place=np.where(has_weight, np.cumsum(has_weight) - 1, -1),
        stratum=np.concatenate([design.stratum + start for design, start in zip(designs, first, strict=False)]),
        machine_class=stacked("machine_class") if is_score else frame.label[has_weight],
        least_apart=max(design.least_apart for design in designs),
        **{name: stacked(name) for name in ("weight_group", "is_known", "items", "allocation", "sample_size")},
    )


def _machine_classes(cells: Cells, scores: Floats | None) -> Ints:
    """What the machine said of each cell, as far as strata tell it apart: its label, or its rounded score."""
    if scores is None:
        return cells.label
    steps = np.rint(np.nan_to_num(scores) * SCORE_STEPS)
    return np.asarray(np.r_[steps, NO_LABEL].astype(np.int64)[cells.label])


def _strata(cells: Cells, guess: Expectation, size: int, named: Ints | None) -> tuple[Ints, Ints, Floats]:
    """Each cell's stratum, its weight group, and its allocated answers."""
    block, expected = _expected_answers(cells, np.maximum(guess.allocation_weight, 1e-100), size)
    weight_group = _weight_groups(cells, block)
    by_label = _split_by_label(crossed(block, weight_group), guess.likeliest, expected, named)
    by_votes = crossed(by_label, guess.pattern)
    is_apart = np.round(total(by_votes, expected), 6)[by_votes] >= PATTERN_ANSWERS
    return (
        _split_by_rank(guess.rank, crossed(by_label, np.where(is_apart, guess.pattern, -1)), expected),
        weight_group,
        expected,
    )


def _expected_answers(cells: Cells, allocation_weight: Floats, size: int) -> tuple[Ints, Floats]:
    """Each cell's block of segments, and its allocated answers, which never exceed its items."""
    block, answers = segment_blocks(cells, allocation_weight, size)
    expected = np.zeros(len(allocation_weight))
    members = np.split(np.argsort(block, kind="stable"), np.cumsum(np.bincount(block))[:-1])
    for own, count in zip(members, answers, strict=True):
        expected[own] = fill(allocation_weight[own], np.zeros(len(own)), cells.items[own].astype(float), count)
    return block, np.maximum(expected, 1e-100)


def _weight_groups(cells: Cells, block: Ints) -> Ints:
    """Pairs of weight classes, with the light tail of each block as one."""
    lightest_first = crossed(block, -(cells.weight_class // 2))
    parent = parent_of(lightest_first, block)
    share = total(lightest_first, cells.weight) / total(block, cells.weight)[parent]
    in_tail = np.round(sum_before(parent, share) + share, 9) < LIGHT_TAIL
    return np.where(in_tail[lightest_first], -1, cells.weight_class // 2)


def _split_by_label(parent: Ints, machine_class: Ints, expected: Floats, named: Ints | None) -> Ints:
    """Set apart the abstentions, the labels aimed at, and every other label that is allocated enough answers."""
    child = crossed(parent, machine_class)
    is_special = (machine_class == NO_LABEL) | np.isin(machine_class, [] if named is None else named)
    can_afford = np.round(total(parent, expected), 6)[parent] >= 2 * LABEL_ANSWERS
    earns = np.round(total(child, expected), 6)[child] >= LABEL_ANSWERS
    is_apart = can_afford & (is_special | (earns & (named is None)))
    return crossed(parent, np.where(is_apart, machine_class, OTHER_LABEL - 1))


def _split_by_rank(rank: Ints, parent: Ints, expected: Floats) -> Ints:
    """Cut each parent into runs of rising certainty that are allocated about equal answers."""
    band = crossed(parent, rank)
    owner, earned = parent_of(band, parent), total(band, expected)
    whole = total(owner, earned)
    count = np.clip(np.round(whole, 6) // BAND_ANSWERS, 1, max(min(MAX_BANDS, MAX_STRATA // len(whole)), 1))[owner]
    middle = ratio(sum_before(owner, earned) + earned / 2, whole[owner])
    run = np.clip(np.floor(np.round(middle * count, 6)), 0, count - 1).astype(np.int64)
    return crossed(parent, run[band])
