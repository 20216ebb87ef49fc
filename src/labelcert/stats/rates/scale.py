"""Labels as numbers. A rate is the mean of 0s and 1s, so rates and scores are both means of values in [0, 1]."""

from dataclasses import dataclass

from labelcert.stats.arrays import total
from labelcert.stats.frame import Floats, Ints


@dataclass(frozen=True, eq=False)
class Scale:
    """An item with label code c counts `value[c]` towards the measure `measure[c]`, and 0 towards the others.

    The last entry of both arrays, where NO_LABEL points, serves the machine's abstentions.
    """

    names: tuple[str, ...]
    """The measures: the labels, or `mean`."""
    measure: Ints
    value: Floats
    low: float = 0.0
    high: float = 1.0
    is_score: bool = False

    def sums(self, index: Ints, size: int, label: Ints, amount: Floats, power: int = 1) -> Floats:
        """The sum of amount × value ** power for each measure (rows) and index (columns)."""
        count = len(self.names)
        flat = total(self.measure[label] * size + index, amount * self.value[label] ** power, count * size)
        return flat[: count * size].reshape(count, size)

    def shown(self, share: Floats) -> Floats:
        """Values in the user's units."""
        return self.low + (self.high - self.low) * share
