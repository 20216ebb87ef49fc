"""A contract evaluated in memory, with its result tables computed as the engine computes them."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from labelcert.contracts.outcome import RecordedTest
from labelcert.stats.frame import Sample

FROM_THE_WHOLE_POOL = ("thresholds", "forecast")


class Evaluated:
    """It has the attributes of its `outcome` too."""

    def __init__(self, contract, evidence, parameters):
        self.contract, self.evidence, self.parameters = contract, evidence, parameters
        self.outcome = contract.evaluate(evidence, parameters)

    def __getattr__(self, name):
        return getattr(self.outcome, name)

    @cached_property
    def recorded(self):
        """The test as it is read back from labelcert_sample: only the sampled rows, by random number."""
        evidence, sample = self.evidence, self.sample
        order = np.argsort(evidence.pool.random_number[sample.rows], kind="stable")
        rows = sample.rows[order]
        probabilities = None if evidence.probabilities is None else evidence.probabilities[rows]
        return self._test(
            replace(evidence.take(rows), probabilities=probabilities),
            Sample(np.arange(len(rows)), sample.stratum[order], sample.inclusion_probability[order]),
        )

    def table(self, name):
        test = self._test(self.evidence, Sample()) if name in FROM_THE_WHOLE_POOL else self.recorded
        return self.contract.tables[name](test)

    @property
    def tables(self):
        return {name: self.table(name) for name in self.contract.tables}

    def changes_since(self, before):
        return self.contract.tables["changes"](replace(self.recorded, previous=before.recorded))

    def _test(self, evidence, sample):
        return RecordedTest(self.contract, "all", None, self.status, evidence.cells, self.parameters, evidence, sample)
