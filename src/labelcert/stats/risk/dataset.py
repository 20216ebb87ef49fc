"""The threshold that finishes a data set, and the work that a larger sample should leave."""

from dataclasses import dataclass

import numpy as np

from labelcert.stats.frame import Bools, Floats, Ints
from labelcert.stats.risk.curve import HOPEFUL, error_rates, errors_to_come
from labelcert.stats.risk.ordered_sample import OrderedSample


@dataclass(frozen=True, eq=False)
class Outlook:
    """Each array has an entry for each checkpoint that still lacks answers. It is a forecast, with no guarantee."""

    answers: Ints
    """The further answers that it takes."""
    covered: Floats
    """The items that should then lie above the threshold."""
    saving: Floats
    """The reviews that it should save, less its answers."""


@dataclass(frozen=True, eq=False)
class DatasetTest:
    """A uniform sample, with the size and the limit of errors of each checkpoint."""

    sample: OrderedSample
    sizes: Ints
    limits: Ints
    allowed: int
    """The most errors that may be left."""

    def best(self) -> tuple[int, int]:
        """The most liberal threshold that passes, or -1, and the least sample size at which it does, or 0.

        A checkpoint waits until half its items are closed.
        """
        sample, closed = self.sample, np.r_[0, self.sample.closed.cumsum()]
        found = [
            (int(self._passing(sample.tally(self.first(size) & ~sample.right), limit)), -size)
            for size, limit in zip(self.sizes.tolist(), self.limits.tolist(), strict=True)
            if size < len(closed) and 2 * closed[size] >= size
        ]
        index, size = max(found, default=(-1, 0))
        return index, -size

    def first(self, size: int) -> Bools:
        return np.arange(len(self.sample.rows)) < size

    def _passing(self, errors: Ints | Floats, limit: int) -> Ints:
        """A threshold with no more items than errors are allowed passes whatever its sample holds."""
        return np.asarray(np.maximum((errors <= limit).sum(axis=0), (self.sample.grid.items <= self.allowed).sum()) - 1)

    def outlook(self, error: float) -> Outlook:
        sample, grid = self.sample, self.sample.grid
        rates, now, found = error_rates(sample.as_tested(), error), self.best()[0], []
        unanswered = np.r_[grid.items - sample.tally(sample.closed), 0]
        for size, limit in zip(self.sizes.tolist(), self.limits.tolist(), strict=True):
            is_closed = self.first(size) & sample.closed
            if answers := size - int(is_closed.sum()):
                coming = answers * grid.band_items / grid.size
                seen = sample.tally(is_closed & ~sample.right)[:, None]
                errors = seen + errors_to_come(rates, coming[:, None], error)[..., 0]
                index = np.maximum(np.delete(self._passing(errors, limit), HOPEFUL), now)
                left = (unanswered - np.r_[coming.cumsum(), 0])[index].mean()
                found.append((answers, np.r_[grid.covered, 0][index].mean(), left - unanswered[now]))
        answers_needed, covered, saving = np.array(found).reshape(-1, 3).T
        return Outlook(answers_needed.astype(np.int64), covered, saving)
