"""The exact test of a finished data set: at which sample sizes it looks, and how many errors it allows at each.

List the errors from the surest down. A threshold leaves more than M of them only if it keeps M + 1 that were not
sampled. If its sample also shows at most b, then at most b of the first M + 1 + b errors were sampled. The chance of
that depends on neither the threshold nor the model, so one limit b serves every threshold at once.
"""

import json
from dataclasses import asdict, dataclass
from functools import lru_cache

import numpy as np

from labelcert.stats.frame import MAX_ANSWERS, Floats, Ints

BEST_MULTIPLE = 2.7
"""Sample and review together are least at about this multiple of the cube root of items × allowed errors."""

BEST_SPREAD, MIN_WEIGHT, MIN_BEST_WEIGHT = 0.45, 0.04, 0.25
"""Each checkpoint has the least weight. Those near the best size get more, within this spread of its logarithm, and so
does the planned size if it is smaller. Any weights are valid, and these bear on cost only."""

FIRST_ERRORS = 6
"""The first checkpoint is a sample that would hold about so many errors at the target rate."""

_NEGLIGIBLE, _TRIM_EVERY = 1e-14, 16
"""Every so many draws, counts of errors that are less likely than this are dropped, and counted as false passes."""


@dataclass(frozen=True)
class Checkpoints:
    """A look stores these, so a test that is under way keeps its own."""

    size: int
    """The planned sample size."""
    sizes: tuple[int, ...]
    shares: tuple[float, ...]
    """The share of the level that may be spent up to each size."""

    @classmethod
    def planned(cls, size: int, items: int, allowed: int, *, is_drawn: bool = False) -> "Checkpoints":
        """For `items` that may hold `allowed` errors. Sizes rise by √2, and end where no more are needed.

        A sample that `is_drawn` already has its `size`, which is otherwise the most that the budget allows.
        """
        best, last = BEST_MULTIPLE * np.cbrt(items * (allowed + 1)), min(max(items - allowed, 1), MAX_ANSWERS)
        base = min(size, size if is_drawn else round(best), last)
        sizes = np.unique(np.rint(base * np.sqrt(2) ** np.arange(-40, 40)).clip(1, last)).astype(np.int64)
        sizes = sizes[sizes >= min(FIRST_ERRORS * items / (allowed + 1), base)]
        weights = MIN_WEIGHT * np.minimum(2 * best / sizes, 1) + (sizes == base) * (base == size)
        weights += np.clip(size / best, MIN_BEST_WEIGHT, 1) * np.exp(-((np.log(sizes / best) / BEST_SPREAD) ** 2))
        return cls(size, tuple(sizes.tolist()), tuple((weights.cumsum() / weights.sum()).round(4).tolist()))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Checkpoints":
        fields = json.loads(text)
        return cls(fields["size"], tuple(fields["sizes"]), tuple(fields["shares"]))


@lru_cache(maxsize=256)
def error_limits(
    checkpoints: Checkpoints, count: int, items: int, allowed: int, level: float, *, mends: bool = True
) -> Ints:
    """The most sampled errors that pass at each of the first `count` checkpoints, or -1.

    It follows the distribution of the count of sampled errors among the first M + 1 + b, draw by draw and error by
    error, and raises b for as long as the chance of a false pass stays within the checkpoint's share of the level.
    Unless the sample `mends` the errors that it finds, those count against the M that are allowed.
    """
    chance, first = np.ones(1), 0  # of `first`, `first` + 1, ... sampled errors, with no false pass so far
    drawn, errors, limit, spent, limits = 0, allowed + 1, -1, 0.0, []
    for size, share in zip(checkpoints.sizes[:count], checkpoints.shares, strict=False):
        if allowed + size * mends >= items:
            limits.append(size)
            continue
        while drawn < size:
            chance = _one_more(chance, first, errors, items - drawn)
            if drawn % _TRIM_EVERY == 0:
                chance, first, spent = _trimmed(chance, first, spent)
            drawn += 1
        while limit < size:
            is_wider = mends and limit >= 0
            wider = _one_more(chance, first, size, items - errors) if is_wider else chance
            passing = max(limit + 2 - first, 0)
            if spent + wider[:passing].sum() > share * level:
                break
            spent, limit, errors = spent + wider[:passing].sum(), limit + 1, errors + is_wider
            chance, first = wider[passing:], first + passing
        limits.append(limit)
    return np.array(limits, dtype=np.int64)


def _one_more(chance: Floats, first: int, marked: int, left: int) -> Floats:
    """After one more of the `left` items is taken, where `marked` less the count so far would raise the count."""
    rises = chance * (marked - first - np.arange(len(chance))).clip(0, left) / left
    return np.asarray(np.append(chance - rises, 0) + np.append(0, rises))


def _trimmed(chance: Floats, first: int, spent: float) -> tuple[Floats, int, float]:
    likely = np.flatnonzero(chance > _NEGLIGIBLE)
    kept = chance[likely[0] : likely[-1] + 1]
    return kept, first + int(likely[0]), spent + max(chance.sum() - kept.sum(), 0)
