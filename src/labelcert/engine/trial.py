"""A slot with its frame and answers, and the one place that knows which code serves each kind of contract."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from labelcert import people, rates, risk
from labelcert.contract import Contract
from labelcert.engine.slot import Slot
from labelcert.engine.visibility import Visibility
from labelcert.frame import NO_LABEL, Answered, Answers, Bools, Cells, Floats, Pool
from labelcert.outcome import Outcome, Terms
from labelcert.people.tallies import take


@dataclass(frozen=True, eq=False)
class Trial:
    slot: Slot
    cells: Cells
    pool: Pool
    answers: Answers
    previous: risk.Precedent | None = None
    """The certificate of an earlier period under the same versions."""
    is_closed: bool = False
    """Whether this is a tier of a cascade whose threshold is frozen."""
    probabilities: Floats | None = None
    stated_probabilities: Sequence[tuple[int, str, float]] = ()
    """The pool row, label and probability of each, as the source gave them."""
    stale_reason: str | None = None
    """Why the answers cannot be trusted, if so."""
    notes: tuple[str, ...] = ()
    answered: Answered | None = None
    awaited: Bools | None = None
    """For each pool row, whether its request is open in a batch that people have begun."""
    hidden: frozenset[str] = frozenset()
    """The items that need no more answers, although the pool shows them as open."""

    @property
    def contract(self) -> Contract:
        return self.slot.contract

    def seeing(self, visibility: Visibility) -> "Trial":
        """The trial with only the answers to known items and to visible ones. An external sample sees all its own."""
        if self.contract.is_external:
            return self
        pool = self.pool
        unseen = pool.closed.copy()
        unseen[self.answers.row] = True
        visible, awaited = (np.fromiter(map(own.__contains__, pool.item_id), bool, len(pool)) for own in visibility)
        unseen &= ~visible & ~known_cells(self.contract, self.cells)[pool.cell]
        return replace(
            self,
            pool=replace(pool, human=np.where(unseen, NO_LABEL, pool.human), closed=pool.closed & ~unseen),
            answers=take(self.answers, ~unseen[self.answers.row]),
            awaited=awaited,
            hidden=frozenset(pool.item_id[pool.closed & unseen].tolist()),
        )

    def evaluate(self, terms: Terms, anchor: str | None) -> Outcome:
        contract, cells, pool = self.contract, self.cells, self.pool
        if contract.kind == "selective_risk":
            start = risk.Precedent.from_json(anchor) if anchor else None
            return risk.evaluate(
                contract,
                cells,
                pool,
                terms,
                anchor=start,
                previous=self.previous,
                answered=self.answered,
                awaited=self.awaited,
            )
        if contract.kind == "ppi":
            return rates.evaluate(contract, cells, pool, terms)
        if contract.kind == "alt_test":
            return people.alt_test(contract, cells, pool, self.answers, terms)
        return people.distributional(contract, cells, pool, self.answers, terms, self.probabilities)


def known_cells(contract: Contract, cells: Cells) -> Bools:
    """The cells whose answers predate the sample, where the contract treats them apart."""
    known = {"selective_risk": risk.known_cells, "ppi": rates.known_cells}.get(contract.kind)
    return known(contract, cells) if known else np.zeros(len(cells.items), dtype=bool)


def reach(slot: Slot, cells: Cells) -> Floats:
    """The share of the order that the slot needs of each cell."""
    contract = slot.contract
    terms = Terms(1 - contract.confidence, slot.sample_size, budget_left=0, queue_size=0)
    return {"selective_risk": risk.reach, "ppi": rates.reach}.get(contract.kind, people.reach)(contract, cells, terms)
