"""The certificates that earlier builds recorded, as the plan needs them."""

from collections.abc import Collection
from typing import Any

from labelcert.contracts import Contract
from labelcert.engine.grouping import by
from labelcert.engine.keys import period_order
from labelcert.engine.ledgers import Certificate


class History:
    def __init__(self, certificates: list[Certificate], contract_ids: Collection[str]) -> None:
        in_turn = sorted(certificates, key=lambda each: (each.contract_id, each.revision))
        self._alike, self._current = by(in_turn, "task", "kind", "source"), contract_ids
        self._found: dict[str, dict[Any, list[Certificate]]] = {}

    def of(self, contract: Contract) -> dict[Any, list[Certificate]]:
        """The contract's certificates by period, oldest first. A renamed one has those of its like that are gone."""
        if contract.id not in self._found:
            alike = self._alike[contract.task, contract.kind, contract.source_names]
            own = [each for each in alike if each.contract_id == contract.id]
            self._found[contract.id] = dict(
                by(own or [c for c in alike if c.contract_id not in self._current], "period")
            )
        return self._found[contract.id]

    def last(self, contract: Contract, period: str, status: str | None = None) -> Certificate | None:
        return next((c for c in reversed(self.of(contract).get(period, [])) if status in (None, c.status)), None)

    def summary_before(self, contract: Contract, period: str) -> str | None:
        """That of the latest earlier period that has one."""
        earlier = {each: own[-1].summary for each, own in self.of(contract).items() if own[-1].summary}
        before = (each for each in earlier if period_order(each) < period_order(period))
        return earlier.get(max(before, key=period_order, default=None))
