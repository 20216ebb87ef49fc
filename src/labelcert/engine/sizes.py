"""How many items each test may read."""

from collections import Counter
from dataclasses import replace

from labelcert.engine.rows import grouped
from labelcert.engine.settings import Settings
from labelcert.engine.slot import Slot
from labelcert.outcome import Row

DEEPEST = 2**17


def with_sizes(
    slots: list[Slot], settings: Settings, looks: list[Row], requests: list[Row], answers_by_task: Counter[str]
) -> list[Slot]:
    """The slots with `sample_size` filled in.

    A fixed design gets an equal part of the budget, where all sequential tests together count as one. A sequential
    test may read as far as the budget and the answers that nobody asked for could reach.
    """
    asked = Counter((row["task"], row["period"]) for row in requests)
    unasked = answers_by_task - Counter(row["task"] for row in requests)
    started = grouped(looks, "test_key")
    budget = settings.budget - settings.overlap_budget
    sharers: dict[str | None, set[object]] = {}
    for contract in {slot.contract for slot in slots if not slot.contract.is_external}:
        # Contracts that draw the same items share a part.
        design = replace(contract, id="", confidence=0.9, error=0.1, margin=0.1, fdr=None, since=None)
        sharers.setdefault(contract.task, set()).add("sequential" if contract.is_sequential else design)

    def size(slot: Slot) -> int:
        contract = slot.contract
        if contract.is_external:
            return DEEPEST
        if contract.is_sequential:
            depth = max(budget, asked[contract.task, slot.period], 1) + unasked[str(contract.task)]
            return min(1 << (depth - 1).bit_length(), DEEPEST)
        affordable = budget // contract.annotators_per_item
        own = contract.sample_size or affordable // len(sharers[contract.task]) // len(contract.source or "-")
        # A sample that has begun does not shrink when another contract joins the budget.
        begun = max((look["sample_size"] for look in started[slot.test_key]), default=0)
        return max(own, min(begun, affordable) if contract.kind == "ppi" else begun, 1)

    return [replace(slot, sample_size=size(slot)) for slot in slots]
