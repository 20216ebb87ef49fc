"""Estimates and intervals from groups, with every unresolved item counted against each end."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from labelcert.stats.arrays import ratio, total
from labelcert.stats.frame import Bools, Floats, Ints
from labelcert.stats.rates.groups import Groups
from labelcert.stats.rates.interval import margin, skewed_margin
from labelcert.stats.rates.sampling import Drawn
from labelcert.stats.rates.scale import Scale

MIN_REPORTED = 10
"""A domain with fewer resolved items gets no number, unless they are all that it has."""


@dataclass(frozen=True, eq=False)
class Means:
    """Arrays with a row per measure and a column per domain, on the scale from 0 to 1."""

    estimate: Floats
    least: Floats
    """The estimate if every unknown value were 0. Sampling error lies between this and `lower`."""
    most: Floats
    lower: Floats
    upper: Floats

    def __getitem__(self, index: Any) -> "Means":
        return Means(*self.stacked()[(slice(None), *np.index_exp[index])])

    def stacked(self) -> Floats:
        return np.stack([self.estimate, self.least, self.most, self.lower, self.upper])


@dataclass(frozen=True, eq=False)
class Progress:
    """Arrays with an entry per domain."""

    used: Ints
    has_enough: Bools
    is_met: Bools


def means(
    drawn: Drawn, groups: Groups, scale: Scale, label: Ints, guess: Floats, level: float, possible: Bools | bool = True
) -> Means:
    """The mean, per domain, of the values that `scale` gives to `label`, which has a code per sampled item.

    `guess` is the estimate for a group with no resolved item. Where `possible` is false, a group is known to be all 0.
    """
    count, samples, known = len(groups), groups.samples, drawn.resolved
    index, mass = groups.of_item, groups.mass

    def sums(amount: Floats, power: int = 1) -> Floats:
        return scale.sums(index[known], count, label[known], amount[known], power)

    low, low_cross, low_square = sums(mass), sums(mass**2), sums(mass**2, 2)
    unknown = np.where(samples.size > 0, total(index, mass * ~known, count), 1.0)
    unknown_square = total(index, mass**2 * ~known, count)
    high = np.minimum(low + unknown, 1.0) * possible

    def spread(mean: Floats, extra: Floats | float) -> Floats:
        """Σ mass² (value - mean)², per step."""
        squares = low_square + extra - 2 * mean * (low_cross + extra) + mean**2 * ratio(1, samples.size)
        return np.where(squares > 1e-13 * samples.step, ratio(squares, samples.step), 0.0)

    down, up = margin(
        replace(samples, share=samples.share * possible),
        np.stack([1 - low, high]),
        np.stack([spread(low, 0.0), spread(high, unknown_square) * possible]),
        level,
    )
    if is_second_stage := drawn.design.is_second_stage:
        down = np.hypot(down, skewed_margin(*groups.first_stage_moments(1 - low), level))
        up = np.hypot(up, skewed_margin(*groups.first_stage_moments(high), level))
    # No end can lie beyond what the answered items themselves settle.
    own = drawn.weight / total(groups.of_cell, drawn.design.cells.weight)[index] * (not is_second_stage)
    settled, may_hold = sums(own), possible | is_second_stage
    floor = groups.over_domains(settled)
    ceiling = groups.over_domains((settled + np.maximum(1 - total(index, own * known, count), 0)) * may_hold)
    least, most = groups.over_domains(low), groups.over_domains(high)
    estimate = groups.over_domains(ratio(low, total(index, mass * known, count), guess) * possible)
    found = (estimate, least, most, least - down, most + up)
    return Means(*(np.round(np.clip(values, floor, ceiling), 14).clip(0, 1) for values in found))


def standard_errors(drawn: Drawn, groups: Groups, scale: Scale) -> Floats:
    """The design-based standard error of each measure in each domain, from the resolved items.

    A group's variance is (1 - n / N) n / (n - 1) Σ mass² (value - mean)². One with under two answers has the greatest.
    """
    count, known, samples = len(groups), drawn.resolved, groups.samples
    index, label = groups.of_item[known], drawn.human[known]
    mass = groups.mass[known] / total(index, groups.mass[known], count)[index]
    mean, squares = scale.sums(index, count, label, mass), total(index, mass**2, count)
    cross, square = (scale.sums(index, count, label, mass**2, power) for power in (1, 2))
    variance = ratio(np.maximum(square - 2 * mean * cross + mean**2 * squares, 0), 1 - squares)
    variance = np.where(np.bincount(index, minlength=count) < 2, 0.25, variance)
    unseen = np.maximum(samples.unseen, 1 - total(index, groups.mass[known], count) * (1 - samples.unseen))
    variance = groups.over_domains(samples.share * unseen * variance) + groups.first_stage_moments(mean)[0]
    return np.asarray(np.sqrt(np.round(variance, 14)))


def progress(drawn: Drawn, domain: Ints) -> Progress:
    items = total(domain, drawn.design.cells.items)
    used = np.bincount(domain[drawn.cell[drawn.resolved]], minlength=len(items))
    has_enough = used >= (MIN_REPORTED if drawn.design.is_second_stage else np.minimum(items, MIN_REPORTED))
    return Progress(used, has_enough, has_enough & (total(domain[drawn.cell], ~drawn.closed, len(items)) == 0))
