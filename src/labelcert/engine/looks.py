"""Looks: how 1 - confidence is shared among all the chances to pass on one task and period."""

import math
from collections.abc import Mapping

from labelcert.contracts.outcome import Outcome
from labelcert.engine.grouping import next_number
from labelcert.engine.inputs import Inputs
from labelcert.engine.ledgers import Look
from labelcert.engine.probabilities import probabilities_key


def share_of_look(look: int) -> float:
    """6 / (π² k²), which sums to 1 over k = 1, 2, ...

    >>> round(0.1 * share_of_look(1), 4)
    0.0608
    """
    return 6 / (math.pi * look) ** 2


class Looks:
    """The looks of one task and period: those in the ledger, and those that this build spends.

    Each kind of contract counts its own.
    """

    def __init__(self, ledger: list[Look]) -> None:
        self._all = list(ledger)
        self._advanced: dict[str, int] = {}
        self.spent: list[Look] = []

    def offer(self, tests: list[Inputs]) -> dict[Inputs, Look]:
        """Each test's look. Tests that have none yet are offered equal parts of the next one."""
        looks = {inputs: self._held(inputs) or self._inherited(inputs) for inputs in tests}
        starting: dict[str, set[str]] = {}
        for inputs in tests:
            if looks[inputs] is None and inputs.contract.can_start(inputs.evidence):
                starting.setdefault(inputs.contract.kind, set()).add(inputs.test.test_key)

        def fresh(inputs: Inputs) -> Look:
            contract, number = inputs.contract, next_number(look.look for look in self._of_kind(inputs))
            sharers = len(starting.get(contract.kind, set()) | {inputs.test.test_key})
            part = share_of_look(number) / sharers / len(contract.source) if contract.pays_for_looks else 1
            return self._look(inputs, number, (1 - contract.confidence) * part)

        return {inputs: look or fresh(inputs) for inputs, look in looks.items()}

    def spend(self, looks: Mapping[Inputs, Look], outcomes: Mapping[Inputs, Outcome]) -> None:
        """Spend each offered look under which some test has read an answer."""
        offered = [each for each in looks if not self._held(each) and each.contract.can_start(each.evidence)]
        begun = {(looks[each].kind, looks[each].look) for each in offered if _has_read(each, outcomes[each])}
        for each in offered:
            if (looks[each].kind, looks[each].look) in begun and not self._held(each):
                self._all.append(looks[each])
                self.spent.append(looks[each])

    def advance(self, outcomes: Mapping[Inputs, Outcome]) -> bool:
        """Move on the insufficient tests that have a further checkpoint, and say whether there were any."""
        moves: dict[str, int] = {}
        for inputs, outcome in outcomes.items():
            if outcome.status == "insufficient" and not inputs.is_closed and (held := self._held(inputs)):
                size = inputs.contract.next_checkpoint(
                    inputs.evidence, outcome, held.sample_size, inputs.test.sample_size
                )
                moves |= {held.test_key: size} if size else {}
        self._advanced |= moves
        return bool(moves)

    def earlier_sizes(self, inputs: Inputs) -> tuple[int, ...]:
        """The sizes of the contract's other samples of this period that have read an answer, oldest first."""
        test, size = inputs.test, self._checkpoint(inputs)
        own = [
            look
            for look in self._of_kind(inputs)
            if look.test_key == test.test_key or look.contract_id == test.contract.id
        ]
        in_turn = sorted(own, key=lambda look: (look.look, look.sample_size))
        samples = dict.fromkeys((look.salt, look.sample_size) for look in in_turn)
        return tuple(sample[1] for sample in samples if sample[1] and sample != (test.salt, size))

    def _of_kind(self, inputs: Inputs) -> list[Look]:
        return [look for look in self._all if look.kind == inputs.contract.kind]

    def _own(self, inputs: Inputs) -> list[Look]:
        return [look for look in self._all if look.test_key == inputs.test.test_key]

    def _checkpoint(self, inputs: Inputs) -> int:
        begun = max([self._advanced.get(inputs.test.test_key, 0), *(look.sample_size for look in self._own(inputs))])
        return inputs.contract.checkpoint(inputs.evidence, inputs.test.sample_size, begun)

    def _held(self, inputs: Inputs) -> Look | None:
        size = self._checkpoint(inputs)
        return next((look for look in self._own(inputs) if look.sample_size == size), None)

    def _inherited(self, inputs: Inputs) -> Look | None:
        """A test that pays nothing keeps its look as it grows. A cascade's look holds a part for each later tier."""
        parent_key, donors = inputs.test.parent_key, []
        if not inputs.contract.pays_for_looks:
            donors = self._own(inputs)
        elif parent_key and not any(look.parent_key == parent_key for look in self._all):
            donors = [look for look in self._all if look.test_key == parent_key]
        donor = min(donors, key=lambda look: look.look, default=None)
        return self._look(inputs, donor.look, donor.level) if donor else None

    def _look(self, inputs: Inputs, number: int, level: float) -> Look:
        test, read = inputs.test, min(inputs.test.sample_size, len(inputs.evidence.pool))
        own = (look for look in self._of_kind(inputs) if (look.contract_id, look.salt) == (test.contract.id, test.salt))
        first = min(own, key=lambda look: look.look, default=None)
        return Look(
            task=test.task,
            period=test.period,
            kind=test.contract.kind,
            look=number,
            level=level,
            test_key=test.test_key,
            sample_size=self._checkpoint(inputs),
            parent_key=test.parent_key,
            contract_id=test.contract.id,
            anchor=inputs.previous,
            salt=str(test.salt),
            source=str(test.source),
            probabilities_key=probabilities_key(inputs, read) if test.contract.reads_probabilities else None,
            design=test.contract.design_of_look(inputs.evidence, test.budget_part, first and first.design),
        )


def _has_read(inputs: Inputs, outcome: Outcome) -> bool:
    """Known items are no part of the sample, unless they are all that a result needs."""
    pool, rows = inputs.evidence.pool, outcome.sample.rows
    is_known = inputs.contract.known_cells(inputs.evidence.cells)[pool.cell[rows]]
    return bool(outcome.status == "met" or outcome.labels_used > is_known.sum() or pool.closed[rows[~is_known]].any())
