"""What rates and comparisons share: an interval from a stratified sample, which grows at no cost in looks."""

import math
from abc import abstractmethod
from dataclasses import replace
from typing import Any

import numpy as np

from labelcert.contracts.ongoing import OngoingContract
from labelcert.contracts.outcome import Evidence
from labelcert.stats.frame import Bools, Cells, Floats, Ints, Sample
from labelcert.stats.rates.design import RateDesign
from labelcert.stats.rates.sampling import Drawn, draw

LOST_IN_GROWTH = 0.15
"""A larger design has other strata. This share of the smaller one is allowed for the answers that it drops."""


class StratifiedContract(OngoingContract):
    pays_for_looks = False  # each interval is promised taken alone
    reads_single_answers = False
    speaks_for_period = True

    @abstractmethod
    def design_for(self, cells: Cells, sample_size: int) -> RateDesign:
        """The strata, and how many items the sample takes from each."""

    def keeps_strata(self, begun: int) -> bool:
        """Whether a sample of that size keeps its strata as it grows."""
        return False

    def recorded_sample(self, evidence: Evidence, sample: Sample, sample_size: int) -> tuple[Evidence, Drawn]:
        """The rows of a test's sample alone, in its order and with its inclusion probabilities."""
        own, in_turn = evidence.take(sample.rows), replace(sample, rows=np.arange(len(sample.rows)))
        return own, Drawn.of(self.design_for(own.cells, sample_size), own.pool, in_turn)

    def test_settings(self) -> dict[str, Any]:
        """Contracts that draw one sample are one test, and so keep the same size."""
        return {name: value for name, value in super().test_settings().items() if name not in self.targets}

    def planned_size(self, part: int, affordable: int, begun: int, *, is_purged: bool) -> int:
        """The sample grows with its part of the budget, and does not shrink when another contract joins it."""
        if self.sample_size or (begun and is_purged):
            return self.sample_size or begun
        lost = 0 if self.keeps_strata(begun) else math.ceil(LOST_IN_GROWTH * begun)
        return max(part - lost, min(begun, affordable), 1)

    def sampling_fractions(self, cells: Cells, sample_size: int) -> Floats:
        return self.design_for(cells, sample_size).sampling_fractions

    def sampled_rows(self, evidence: Evidence, sample_size: int) -> Ints:
        return draw(self.design_for(evidence.cells, sample_size), evidence.pool).sample.rows

    def known_cells(self, cells: Cells) -> Bools:
        """Items whose reference labels predate the sample are known exactly, however they were chosen."""
        return np.asarray((cells.earlier_answers >= self.annotators_per_item) & (not self.is_external))

    def can_start(self, evidence: Evidence) -> bool:
        return True

    def checkpoint(self, evidence: Evidence, planned: int, begun: int) -> int:
        return len(evidence.pool) if self.is_external else planned
