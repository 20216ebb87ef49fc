"""A planned test with its frame and the answers that it may see."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from labelcert.contracts import Contract
from labelcert.contracts.outcome import Evidence
from labelcert.contracts.union import joined_evidence
from labelcert.engine.answers import StatedProbabilities
from labelcert.engine.frames import Frame, joined
from labelcert.engine.keys import period_order
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.pools import FetchedPool
from labelcert.engine.session import Session
from labelcert.engine.visibility import Visibility
from labelcert.stats.frame import NO_LABEL, ORDER_SIZE, Bools, Ints


@dataclass(frozen=True, eq=False)
class PartInputs:
    fetched: FetchedPool
    evidence: Evidence
    stale_reason: str | None
    causes: tuple[str, ...]
    non_blind_answers: int

    @property
    def frame_id(self) -> int:
        return self.fetched.frame.header.frame_id


@dataclass(frozen=True, eq=False)
class Inputs:
    test: PlannedTest
    frame: Frame
    """That of the test's own period. Its cells come first in the evidence."""
    fetched: list[FetchedPool]
    """The pool of each of its parts."""
    earlier: list[FetchedPool]
    """The same for the earlier periods of a pooled window."""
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
    """Whether it asks for nothing more: a standing test, or a tier of a cascade whose threshold is frozen."""
    hidden: frozenset[str] = frozenset()
    """The items whose answers the test may not see yet."""
    free: frozenset[str] = frozenset()
    """Those of them that need no more answers, although the pool shows them as open."""
    asked_earlier: frozenset[str] = frozenset()
    """The items that the queue of an earlier period in the window holds."""

    @property
    def contract(self) -> Contract:
        return self.test.contract

    @cached_property
    def periods(self) -> tuple[str, ...]:
        """Those whose items the test reads, oldest first."""
        return (*sorted({pool.frame.header.period for pool in self.earlier}, key=period_order), self.test.period)

    def earlier_period(self, item_id: str) -> str | None:
        """The period of an item that is not of the test's own."""
        if any(item_id in pool.row_of for pool in self.fetched):
            return None
        return next(pool.frame.header.period for pool in self.earlier if item_id in pool.row_of)

    def seeing(self, visibility: Visibility) -> "Inputs":
        """With only the answers to known items and to visible ones. An external sample sees all its own."""
        if self.contract.is_external:
            return self
        cells, pool, answers = self.evidence.cells, self.evidence.pool, self.evidence.answers
        is_hidden = pool.closed.copy()
        is_hidden[answers.row] = True
        is_sampled = ~self.contract.known_cells(cells)[pool.cell]
        is_hidden &= ~self._among(visibility.visible) & is_sampled
        missing = np.zeros(len(pool), dtype=bool)
        if share := self.contract.missing_share:
            rows = self.contract.sampled_rows(self.evidence, self.test.sample_size)
            missing = self._among(visibility.missing(share, set(pool.item_id[rows[is_sampled[rows]]].tolist())))
        evidence = replace(
            self.evidence,
            pool=replace(
                pool, human=np.where(is_hidden, NO_LABEL, pool.human), closed=pool.closed & ~is_hidden, missing=missing
            ),
            answers=answers.take(~is_hidden[answers.row]),
            awaited=self._among(visibility.awaited),
            asked_earlier=self._among(self.asked_earlier),
        )
        hidden, free = (frozenset(pool.item_id[rows].tolist()) for rows in (is_hidden, is_hidden & pool.closed))
        return replace(self, evidence=evidence, hidden=hidden, free=free)

    def _among(self, items: Collection[str]) -> Bools:
        ids = self.evidence.pool.item_id
        return np.fromiter(map(items.__contains__, ids.tolist()), bool, len(ids)) if items else np.zeros(len(ids), bool)


def joined_inputs(session: Session, test: PlannedTest, own: list[PartInputs], earlier: list[PartInputs]) -> Inputs:
    """The parts' pools are merged by random number, which gives the first items of their union's order."""
    evidence, parts = own[0].evidence, [*own, *earlier]
    frame = joined(session, [part.fetched.frame for part in own])
    if len(parts) > 1:
        cells = joined(session, [part.fetched.frame for part in parts]).cells

        def rows_needed() -> list[Ints]:
            cutoff = test.contract.sampling_fractions(cells, test.sample_size) * ORDER_SIZE
            ends = np.cumsum([len(part.evidence.cells.items) for part in parts])[len(own) - 1 :]
            pools = (part.fetched.blank for part in earlier)
            return [
                np.flatnonzero(pool.random_number < cutoff[first + pool.cell])
                for pool, first in zip(pools, ends, strict=False)
            ]

        key = ("rows needed", test.contract, test.sample_size, *(part.fetched for part in parts))
        rows = session.cache.get(key, rows_needed) if earlier else []
        trimmed = [part.evidence.take(own_rows) for part, own_rows in zip(earlier, rows, strict=True)]
        evidence = joined_evidence(cells, [*(part.evidence for part in own), *trimmed])
        evidence = evidence.take(np.argsort(evidence.pool.random_number, kind="stable"))
        evidence = replace(
            evidence, is_earlier=np.arange(len(cells.items)) >= len(frame.cells.items) if earlier else None
        )
    return Inputs(
        test,
        frame,
        [part.fetched for part in own],
        [part.fetched for part in earlier],
        evidence,
        stale_reason=next(filter(None, (part.stale_reason for part in own)), None),
        causes=own[0].causes,
        non_blind_answers=sum(part.non_blind_answers for part in own),
    )
