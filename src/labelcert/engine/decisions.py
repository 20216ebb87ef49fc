"""What one build decides."""

from dataclasses import dataclass, field
from typing import NamedTuple

from labelcert.contracts.outcome import Row
from labelcert.engine.grouping import by
from labelcert.engine.ledgers import Certificate, HandedOn, Look, Request
from labelcert.engine.tier import Tier


class OpenRequest(NamedTuple):
    task: str
    period: str
    item_id: str
    batch_number: int
    answers_needed: int
    answered_by: str | None


class Rule(NamedTuple):
    """The threshold for one spelling of a machine label: in one part if it is certified, or else provisional."""

    contract_id: str
    task: str
    period: str
    source: str
    tier: int
    model_version: str
    prompt_version: str
    spelling: str | None
    """None in the one rule of a rate's first stage, which only names the next source."""
    label: str | None
    threshold: float | None
    keeps_all: bool
    decision: str = "machine"
    test_key: str | None = None
    frame_id: int | None = None
    next_source: str | None = None
    revision: int | None = None
    sampled_below: int | None = None
    tie_pieces: int | None = None


@dataclass
class Decisions:
    """`looks`, `requests` and `handed_on` are those that the ledgers do not hold yet."""

    looks: list[Look] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)
    handed_on: list[HandedOn] = field(default_factory=list)
    certificates: list[Certificate] = field(default_factory=list)
    """Each contract's are in the order of their periods."""
    latest: dict[str, str] = field(default_factory=dict)
    """Each contract's latest period."""
    open_requests: list[OpenRequest] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    tiers: list[Tier] = field(default_factory=list)

    def certificate_rows(self) -> list[Row]:
        """A period after the latest is one whose predictions have gone, and has no age."""
        rows = []
        for contract_id, own in by(self.certificates, "contract_id").items():
            latest = [each.period for each in own].index(self.latest[contract_id])
            rows += [
                each._asdict() | {"is_latest": place == latest, "age": latest - place if place <= latest else None}
                for place, each in enumerate(own)
            ]
        return rows
