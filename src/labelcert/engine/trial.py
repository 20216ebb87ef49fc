"""A slot with its frame and answers, and the one place that knows which code serves each kind of contract."""

from collections.abc import Sequence
from dataclasses import dataclass

from labelcert import people, rates, risk
from labelcert.contract import Contract
from labelcert.engine.slot import Slot
from labelcert.frame import Answers, Cells, Floats, Pool
from labelcert.outcome import Outcome, Terms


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

    @property
    def contract(self) -> Contract:
        return self.slot.contract

    def evaluate(self, terms: Terms, anchor: str | None) -> Outcome:
        contract, cells, pool = self.contract, self.cells, self.pool
        if contract.kind == "selective_risk":
            start = risk.Precedent.from_json(anchor) if anchor else None
            return risk.evaluate(contract, cells, pool, terms, anchor=start, previous=self.previous)
        if contract.kind == "ppi":
            return rates.evaluate(contract, cells, pool, terms)
        if contract.kind == "alt_test":
            return people.alt_test(contract, cells, pool, self.answers, terms)
        return people.distributional(contract, cells, pool, self.answers, terms, self.probabilities)


def reach(slot: Slot, cells: Cells) -> Floats:
    """The share of the order that the slot needs of each cell."""
    contract = slot.contract
    terms = Terms(1 - contract.confidence, slot.sample_size, budget_left=0, queue_size=0)
    return {"selective_risk": risk.reach, "ppi": rates.reach}.get(contract.kind, people.reach)(contract, cells, terms)
