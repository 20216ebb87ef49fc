"""The usual estimates, to stand beside the reported one. Their bounds are normal approximations, with no guarantee."""

import numpy as np
from scipy.special import ndtri

from labelcert.stats.arrays import ratio, total
from labelcert.stats.frame import Floats, Ints
from labelcert.stats.rates.prevalence import Rates, machine_means
from labelcert.stats.rates.sampling import Drawn

MIN_COUNT = 10
"""Bounds need this many items on each side of the mean, and this many disagreements."""


def usual_estimates(drawn: Drawn, rates: Rates, level: float) -> dict[str, tuple[Floats, Floats, Floats]]:
    """By method: the estimate, lower bound and upper bound of each measure in each domain, or NaN."""
    found = _estimates(drawn, rates)
    blank = np.full_like(rates.machine_rate, np.nan)
    methods = {"machine_only": (rates.machine_rate, blank, blank)}
    is_normal = _is_normal(drawn, rates, found["human_only"][0]) * (not drawn.design.is_second_stage)
    for method, (estimate, variance) in found.items():
        half = np.where(is_normal, -ndtri(level / 2) * np.sqrt(np.maximum(variance, 0)), np.nan)
        methods[method] = (np.where(rates.progress.has_enough, estimate, np.nan), estimate - half, estimate + half)
    return methods


def _estimates(drawn: Drawn, rates: Rates) -> dict[str, tuple[Floats, Floats]]:
    """Each method's estimate and variance: λ × (machine's mean on the frame) + mean(human - λ × machine) on the sample.

    λ is 0 for `human_only` and 1 for `ht_difference`. For `ppi++` it is
    cov(human, machine) / ((1 + n / N) var(machine)), clipped to [0, 1] (Angelopoulos, Duchi and Zrnic, 2023), and the
    frame counts as a sample of size N, as in ppi_py.
    """
    cells, scale, known, count = drawn.design.cells, rates.scale, drawn.resolved, len(rates.progress.used)
    expanded = drawn.weight / drawn.sample.inclusion_probability
    domain, human, machine = rates.domain[drawn.cell[known]], drawn.human[known], drawn.machine[known]
    mass = expanded[known] / total(domain, expanded[known], count)[domain]
    alike = np.where(scale.measure[human] == scale.measure[machine], scale.value[machine], 0.0)

    def sums(label: Ints, amount: Floats, power: int = 1) -> Floats:
        return scale.sums(domain, count, label, amount, power)

    def variance(tuning: Floats | float, mean: Floats) -> Floats:
        """Σ mass² (human - λ machine - mean)²."""
        square = mass**2
        first = sums(human, square) - tuning * sums(machine, square)
        second = (
            sums(human, square, 2) - 2 * tuning * sums(human, square * alike) + tuning**2 * sums(machine, square, 2)
        )
        return np.asarray(second - 2 * mean * first + mean**2 * total(domain, square, count))

    n, items = rates.progress.used, total(rates.domain, cells.items)
    y, f = sums(human, mass), sums(machine, mass)
    frame, frame_square = (machine_means(cells, scale, rates.domain, power) for power in (1, 2))
    pooled = n * sums(machine, mass, 2) + items * frame_square - (n * f + items * frame) ** 2 / (n + items)
    pooled = np.where(pooled > 1e-13 * items, ratio(pooled, n + items - 1), 0.0)
    tuning = np.clip(ratio(sums(human, mass * alike) - y * f, (1 + n / items) * pooled), 0, 1)
    # Horvitz-Thompson divides by the frame's weight, where the others divide by the sample's estimate of it.
    raw = total(rates.domain[drawn.cell], expanded, count) / total(rates.domain, cells.weight)
    return {
        "human_only": (y, variance(0.0, y)),
        "ppi++": (
            y + tuning * (frame - f),
            variance(tuning, y - tuning * f) + tuning**2 * (frame_square - frame**2) / items,
        ),
        "ht_difference": (frame + raw * (y - f), raw**2 * variance(1.0, y - f)),
    }


def _is_normal(drawn: Drawn, rates: Rates, mean: Floats) -> Floats:
    """Whether the sample is fully resolved and holds enough of everything for a normal approximation."""
    scale, known, count = rates.scale, drawn.resolved, len(rates.progress.used)
    domain, human, machine = rates.domain[drawn.cell[known]], drawn.human[known], drawn.machine[known]
    if not len(human):
        return np.zeros(mean.shape)

    def tally(label: Ints, where: np.typing.ArrayLike) -> Floats:
        return scale.sums(domain, count, label, np.asarray(where, dtype=float), 0)

    above = tally(human, scale.value[human] > mean[scale.measure[human], domain])
    is_same_measure = scale.measure[human] == scale.measure[machine]
    differs = tally(human, ~is_same_measure | (scale.value[human] != scale.value[machine]))
    differs += tally(machine, ~is_same_measure & (scale.value[machine] > 0))
    fewest = np.minimum(np.minimum(above, rates.progress.used - above), differs)
    return np.asarray((fewest >= MIN_COUNT) & (total(rates.domain[drawn.cell], ~known, count) == 0))
