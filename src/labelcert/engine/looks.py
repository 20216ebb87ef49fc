"""Looks: how 1 - confidence is shared among all the chances to pass on one task and period."""

import math
from collections.abc import Mapping

import numpy as np

from labelcert import people
from labelcert.engine.keys import digest
from labelcert.engine.rows import next_number
from labelcert.engine.trial import Trial, known_cells
from labelcert.outcome import Outcome, Row


def share_of_look(look: int) -> float:
    """6 / (π² k²), which sums to 1 over k = 1, 2, ...

    >>> round(0.1 * share_of_look(1), 4)
    0.0608
    """
    return 6 / (math.pi * look) ** 2


class Looks:
    """The looks of one task and period: those in the ledger, and those that this build spends."""

    def __init__(self, ledger: list[Row]) -> None:
        self._rows = list(ledger)
        self._advanced: dict[str | None, int] = {}
        self.spent: list[Row] = []

    def offer(self, trials: list[Trial]) -> dict[Trial, Row]:
        """Each trial's look. Trials that have none yet are offered equal parts of the next one."""
        looks = {trial: self._held(trial) or self._inherited(trial) for trial in trials}
        starting = [trial for trial in trials if looks[trial] is None and _can_start(trial)]

        def fresh(trial: Trial) -> Row:
            contract = trial.contract
            look = next_number((row for row in self._rows if row["kind"] == contract.kind), "look")
            rivals = {other.slot.test_key for other in [trial, *starting] if other.contract.kind == contract.kind}
            part = share_of_look(look) / len(rivals) / len(contract.source)
            # Each interval is promised taken alone, so rates pay nothing for a look.
            return self._row(trial, look, (1 - contract.confidence) * (1 if contract.kind == "ppi" else part))

        return {trial: look or fresh(trial) for trial, look in looks.items()}

    def spend(self, looks: Mapping[Trial, Row], outcomes: Mapping[Trial, Outcome]) -> None:
        """Spend the offered looks of each kind in which some trial has read an answer."""
        offered = [trial for trial in looks if not self._held(trial) and _can_start(trial)]
        begun = {(trial.contract.kind, looks[trial]["look"]) for trial in offered if _has_read(trial, outcomes[trial])}
        for trial in offered:
            if (trial.contract.kind, looks[trial]["look"]) in begun and not self._held(trial):
                self._rows.append(looks[trial])
                self.spent.append(looks[trial])

    def advance(self, outcomes: Mapping[Trial, Outcome]) -> bool:
        """Move each `split` test that failed on to a checkpoint twice the size, where the budget allows one."""
        moves = {}
        for trial, outcome in outcomes.items():
            held = self._held(trial)
            if trial.contract.method == "split" and held and outcome.status == "insufficient" and not trial.is_closed:
                size = 2 * held["sample_size"]
                room = len(trial.pool) if trial.contract.is_external else trial.slot.sample_size
                if not len(outcome.wants) and size <= room and held["sample_size"] < trial.cells.size:
                    moves[trial.slot.test_key] = size
        self._advanced |= moves
        return bool(moves)

    def earlier_sizes(self, trial: Trial) -> tuple[int, ...]:
        """The sizes of the contract's other samples of this period that have read an answer, oldest first."""
        slot, size = trial.slot, self._checkpoint(trial)
        own = [
            row
            for row in self._rows
            if row["kind"] == slot.contract.kind
            and (row["test_key"] == slot.test_key or row["contract_id"] == slot.contract.id)
        ]
        in_turn = sorted(own, key=lambda row: (row["look"], row["sample_size"]))
        samples = dict.fromkeys((row["salt"], row["sample_size"]) for row in in_turn)
        return tuple(sample[1] for sample in samples if sample[1] and sample != (slot.salt, size))

    def _own(self, trial: Trial) -> list[Row]:
        return [row for row in self._rows if row["test_key"] == trial.slot.test_key]

    def _checkpoint(self, trial: Trial) -> int:
        """The size of the sample that this look tests, or 0 where more answers cost no look."""
        contract, slot = trial.contract, trial.slot
        if contract.is_sequential:
            return 0
        if contract.kind == "ppi":
            return len(trial.pool) if contract.is_external else slot.sample_size
        if contract.is_external and contract.method != "split":
            return len(trial.answers.row)
        begun = max((row["sample_size"] for row in self._own(trial)), default=0)
        first = len(trial.pool) if contract.is_external else contract.sample_size or slot.sample_size
        return int(max(begun, self._advanced.get(slot.test_key, 0)) or first)

    def _held(self, trial: Trial) -> Row | None:
        size = self._checkpoint(trial)
        return next((row for row in self._own(trial) if row["sample_size"] == size), None)

    def _inherited(self, trial: Trial) -> Row | None:
        """A rate keeps its look as its sample grows, and a cascade's look holds one part for each later tier."""
        own, parent_key = self._own(trial), trial.slot.parent_key
        if trial.contract.kind == "ppi":
            donors = own
        elif parent_key and not any(row["parent_key"] == parent_key for row in self._rows):
            donors = [row for row in self._rows if row["test_key"] == parent_key]
        else:
            donors = []
        donor = min(donors, key=lambda row: row["look"], default=None)
        return donor and self._row(trial, donor["look"], donor["level"])

    def _row(self, trial: Trial, look: int, level: float) -> Row:
        slot = trial.slot
        read = min(slot.sample_size, len(trial.pool))
        return {
            "task": slot.contract.task,
            "period": slot.period,
            "kind": slot.contract.kind,
            "look": look,
            "level": level,
            "test_key": slot.test_key,
            "sample_size": self._checkpoint(trial),
            "parent_key": slot.parent_key,
            "contract_id": slot.contract.id,
            "anchor": trial.previous and trial.previous.to_json(),
            "salt": slot.salt,
            "source": slot.source,
            "probabilities_key": _probabilities_key(trial, read) if slot.contract.kind == "distributional" else None,
        }


def _has_read(trial: Trial, outcome: Outcome) -> bool:
    """Known items are no part of the sample, unless they are all that a result needs."""
    rows = outcome.sample.rows
    is_known = known_cells(trial.contract, trial.cells)[trial.pool.cell[rows]]
    return bool(
        outcome.status == "met" or outcome.labels_used > is_known.sum() or trial.pool.closed[rows[~is_known]].any()
    )


def _can_start(trial: Trial) -> bool:
    """A fixed test of an external sample has no size, and so no look, until there is a sample to test."""
    contract = trial.contract
    if not contract.is_external or contract.is_sequential or contract.kind == "ppi":
        return True
    if contract.kind == "alt_test":
        return people.alt_test_is_ready(contract, trial.cells, trial.pool, trial.answers)
    if contract.kind == "distributional":
        return bool((np.bincount(trial.answers.row) >= 3).any())
    return len(trial.pool) > 0


def changed_probabilities(trial: Trial, looks: list[Row]) -> str | None:
    """Probabilities are not frozen with the frame, so each look records a digest of those that it read."""
    if trial.contract.kind != "distributional":
        return None
    for look in looks:
        if look["probabilities_key"] and (look["salt"], look["source"]) == (trial.slot.salt, trial.slot.source):
            sample, size, _ = look["probabilities_key"].split()
            if sample == trial.contract.sample and look["probabilities_key"] != _probabilities_key(trial, int(size)):
                return (
                    "labelcert_probabilities changed after people's answers were read. Restore it, or give the "
                    "predictions a new model_version or prompt_version, which draws a fresh sample."
                )
    return None


def _probabilities_key(trial: Trial, size: int) -> str:
    """Stands for the probabilities of the pool's first `size` items."""
    return f"{trial.contract.sample} {size} {digest([e for e in trial.stated_probabilities if e[0] < size])}"
