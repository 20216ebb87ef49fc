"""A planned test with its frame and the answers that it may see."""

from dataclasses import dataclass, field, replace

import numpy as np

from labelcert.contracts import Contract
from labelcert.contracts.outcome import Evidence
from labelcert.engine.answers import StatedProbabilities
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.pools import FetchedPool
from labelcert.engine.visibility import Visibility
from labelcert.stats.frame import NO_LABEL, Bools


@dataclass(frozen=True, eq=False)
class Inputs:
    test: PlannedTest
    fetched: FetchedPool
    evidence: Evidence
    probabilities: StatedProbabilities = field(default_factory=list)
    stale_reason: str | None = None
    """Why the answers cannot be trusted, if so."""
    causes: tuple[str, ...] = ()
    """Sentences on answers that are left out, which start the reason."""
    non_blind_answers: int = 0
    previous: str | None = None
    """The summary of an earlier period's certificate under the same versions."""
    is_closed: bool = False
    """Whether this is a tier of a cascade whose threshold is frozen."""
    unseen: frozenset[str] = frozenset()
    """The items whose answers are hidden."""
    hidden: frozenset[str] = frozenset()
    """Those of them that need no more answers, although the pool shows them as open."""

    @property
    def contract(self) -> Contract:
        return self.test.contract

    def seeing(self, visibility: Visibility) -> "Inputs":
        """With only the answers to known items and to visible ones. An external sample sees all its own."""
        if self.contract.is_external:
            return self
        cells, pool, answers = self.evidence.cells, self.evidence.pool, self.evidence.answers
        unseen = pool.closed.copy()
        unseen[answers.row] = True
        unseen &= ~self._among(visibility.visible) & ~self.contract.known_cells(cells)[pool.cell]
        evidence = replace(
            self.evidence,
            pool=replace(pool, human=np.where(unseen, NO_LABEL, pool.human), closed=pool.closed & ~unseen),
            answers=answers.take(~unseen[answers.row]),
            awaited=self._among(visibility.awaited),
        )
        unseen_items, hidden = (frozenset(pool.item_id[rows].tolist()) for rows in (unseen, unseen & pool.closed))
        return replace(self, evidence=evidence, unseen=unseen_items, hidden=hidden)

    def _among(self, items: set[str]) -> Bools:
        row_of, found = self.fetched.row_of, np.zeros(len(self.evidence.pool), dtype=bool)
        found[[row_of[item] for item in items if item in row_of]] = True
        return found
