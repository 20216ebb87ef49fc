"""What one build decides."""

from dataclasses import dataclass, field
from typing import NamedTuple

from labelcert.contracts.outcome import Row
from labelcert.engine.ledgers import Certificate, FrozenThreshold, Look, Request
from labelcert.engine.tier import Tier


class OpenRequest(NamedTuple):
    task: str
    period: str
    item_id: str
    batch_number: int
    answers_needed: int
    answered_by: str | None


class Rule(NamedTuple):
    """The certified threshold for one spelling of a machine label."""

    contract_id: str
    task: str
    period: str
    source: str
    tier: int
    test_key: str
    frame_id: int
    model_version: str
    prompt_version: str
    spelling: str
    label: str | None
    threshold: float | None
    keeps_all: bool
    next_source: str | None
    revision: int
    is_last_certified: bool = False


@dataclass
class Decisions:
    """`looks`, `requests` and `thresholds` are those that the ledgers do not hold yet."""

    looks: list[Look] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    thresholds: list[FrozenThreshold] = field(default_factory=list)
    certificates: list[Certificate] = field(default_factory=list)
    latest: dict[str, str] = field(default_factory=dict)
    """Each contract's latest period."""
    open_requests: list[OpenRequest] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    tiers: list[Tier] = field(default_factory=list)

    def certificate_rows(self) -> list[Row]:
        return [
            each._asdict() | {"is_latest": self.latest[each.contract_id] == each.period} for each in self.certificates
        ]
