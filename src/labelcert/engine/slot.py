"""One row of the plan: a contract on one period and tier, with the frame that serves it."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from functools import cached_property

from labelcert.contract import Contract
from labelcert.engine.keys import digest
from labelcert.outcome import Row

# What a test depends on besides its frame. A contract that changes one of these takes a new look.
_TEST_SETTINGS = (
    "kind", "confidence", "sample", "annotators_per_item", "sample_size", "error", "method", "per_class", "design",
    "labels", "score_range", "margin", "scoring", "fdr", "max_distance",
)  # fmt: skip

OUTGROWN = (
    "The external sample could not have drawn the late items. Give them a period of their own, or remove "
    "`sample: external` to draw a sample here."
)


@dataclass(frozen=True)
class Slot:
    contract: Contract
    period: str
    tier: int = 1
    model_version: str | None = None
    """Empty where the predictions state none, and None where they do not settle on one."""
    prompt_version: str | None = None
    frame_id: int | None = None
    salt: str | None = None
    loads_before: int = 0
    """Loads up to this one were read under other labels, and are no evidence as an external sample."""
    outgrown_loads: int = 0
    """Loads up to this one were read before the frame had all its items."""
    left_out: str | None = None
    """As the frame records them, like `aliases` and `is_reused`."""
    aliases: str | None = None
    is_reused: bool | None = None
    is_new: bool = False
    labels: str | None = None
    """For a new frame to record."""
    donor_id: int | None = None
    """The frame whose order a new one keeps."""
    is_purged: bool = False
    is_filling: bool = False
    is_after_newest: bool = False
    """Whether the period lies in the future, or has gone and is later than all that remain. It is never the latest."""
    is_holding_answers: bool = False
    parent_key: str | None = None
    """The test of the tier before, whose leftovers this frame holds."""
    test_key: str | None = None
    sample_size: int = 0
    """The most items that the test may read: `Terms.sample_size`."""
    items_outside: int = 0
    stale_reason: str | None = None
    waiting_reason: str | None = None
    """Why there is no frame."""
    note: str | None = None
    """What is amiss with the answers."""
    assumptions: str | None = None

    @cached_property
    def source(self) -> str | None:
        return self.contract.source[self.tier - 1] if self.contract.source else None

    @property
    def is_last_tier(self) -> bool:
        return self.tier >= len(self.contract.source)

    @property
    def attributes(self) -> str:
        """The columns of the items table that the frame freezes with it."""
        return json.dumps({"segment_by": self.contract.segment_by, "weight": self.contract.weight})

    @cached_property
    def subject(self) -> str:
        versions = (("model", self.model_version), ("prompt", self.prompt_version))
        stated = ", ".join(f"{name} {version}" for name, version in versions if version)
        return f"{self.source} ({stated})" if stated else str(self.source)

    @property
    def names(self) -> Row:
        """The columns that every result table starts with."""
        return {
            "contract_id": self.contract.id,
            "task": self.contract.task,
            "period": self.period,
            "source": self.source,
        }

    def to_row(self) -> Row:
        contract = self.contract
        return {
            **{field.name: getattr(self, field.name) for field in fields(self)},
            "contract": json.dumps(asdict(contract)),
            **self.names,
            "kind": contract.kind,
            "attributes": self.attributes,
            "reading": contract.frame,
            "annotators_per_item": contract.annotators_per_item,
            "is_external": contract.is_external,
        }

    @classmethod
    def from_row(cls, row: Row) -> "Slot":
        settings = json.loads(row["contract"])
        contract = Contract(**{key: tuple(v) if isinstance(v, list) else v for key, v in settings.items()})  # type: ignore[arg-type]
        return cls(contract, **{field.name: row[field.name] for field in fields(cls)[1:]})


def key_of_test(contract: Contract, frame_id: int, left_out: tuple[str, ...], aliases: Mapping[str, str]) -> str:
    """Equal for tests that are one and the same chance to pass, whatever their contracts are called."""
    settings = {name: getattr(contract, name) for name in _TEST_SETTINGS}
    return digest(frame_id, settings, contract.source[1:], sorted(left_out), *([dict(aliases)] if aliases else []))
