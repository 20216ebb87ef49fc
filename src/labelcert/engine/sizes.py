"""How many items each test may read."""

import math
from collections import Counter
from dataclasses import replace

from labelcert.engine.rows import grouped
from labelcert.engine.settings import Settings
from labelcert.engine.slot import Slot
from labelcert.engine.visibility import is_free
from labelcert.outcome import Row

DEEPEST = 2**17

LOST_IN_GROWTH = 0.15
"""A rate's larger design has other strata. This share of the smaller one is allowed for the answers that it drops."""


def with_sizes(
    slots: list[Slot], settings: Settings, looks: list[Row], requests: list[Row], answers_by_task: Counter[str]
) -> list[Slot]:
    """The slots with `sample_size` filled in.

    A fixed design gets an equal part of the budget that earlier orders have left, where all sequential tests together
    count as one. A sequential test may read as far as the budget and the answers that nobody asked for could reach.
    """
    requests = [row for row in requests if not is_free(row)]
    asked = Counter((row["task"], row["period"]) for row in requests)
    unasked = answers_by_task - Counter(row["task"] for row in requests)
    started, sunk = grouped(looks, "test_key"), _asked_in_other_orders(slots, looks, requests)
    budget = settings.budget - settings.overlap_budget
    sharers: dict[str | None, set[object]] = {}
    for contract in {slot.contract for slot in slots if not slot.contract.is_external}:
        # Contracts that draw the same items share a part.
        design = replace(contract, id="", confidence=0.9, error=0.1, margin=0.1, fdr=None, since=None, frame="")
        sharers.setdefault(contract.task, set()).add("sequential" if contract.is_sequential else design)

    def size(slot: Slot) -> int:
        contract = slot.contract
        if contract.is_external:
            return DEEPEST
        if contract.is_sequential:
            depth = max(budget, asked[contract.task, slot.period], 1) + unasked[str(contract.task)]
            return min(1 << (depth - 1).bit_length(), DEEPEST)
        # With nothing left, the sample is sized for a whole budget, which the contract's reason then asks for.
        left = max(budget - sunk[contract.task, slot.period], 0) or budget or Settings.budget
        affordable = left // contract.annotators_per_item
        part = max(affordable // len(sharers[contract.task]) // len(contract.source or "-"), 1)
        begun = max((look["sample_size"] for look in started[slot.test_key]), default=0)
        if contract.method == "split":  # its pool must hold the later checkpoints too
            return max(contract.sample_size or 0, part, begun)
        if contract.sample_size or (begun and (slot.is_purged or contract.kind != "ppi")):
            return contract.sample_size or begun
        # A sample that has begun does not shrink when another contract joins the budget.
        return max(part - math.ceil(LOST_IN_GROWTH * begun), min(begun, affordable), 1)

    return [replace(slot, sample_size=size(slot)) for slot in slots]


def _asked_in_other_orders(slots: list[Slot], looks: list[Row], requests: list[Row]) -> Counter[tuple[object, str]]:
    """By task and period, the answers that were asked for under salts that no contract uses any more."""
    current = {slot.salt for slot in slots}
    superseded = {look["test_key"] for look in looks if look["salt"] not in current}
    sunk: Counter[tuple[object, str]] = Counter()
    for row in requests:
        if row["test_key"] in superseded:
            sunk[row["task"], row["period"]] += row["answers_wanted"] - row["extra_answers"] - row["answers_before"]
    return sunk
