"""One row of the plan: a contract on one period and tier, with the frame that serves it."""

import json
from functools import lru_cache
from typing import NamedTuple

from labelcert.contracts import KINDS, Contract
from labelcert.contracts.outcome import Row
from labelcert.engine.session import Table

OUTGROWN = (
    "The external sample could not have drawn the late items. Give them a period of their own, or remove "
    "`sample: external` to draw a sample here."
)


class PlannedTest(NamedTuple):
    """`labelcert_int_plan` describes each field."""

    contract: Contract
    period: str
    tier: int = 1
    model_version: str | None = None
    """Empty where the predictions state none, and None where they do not settle on one."""
    prompt_version: str | None = None
    frame_id: int | None = None
    salt: str | None = None
    loads_before: int = 0
    outgrown_loads: int = 0
    left_out: str | None = None
    aliases: str | None = None
    is_reused: bool | None = None
    is_new: bool = False
    labels: str | None = None
    donor_id: int | None = None
    is_purged: bool = False
    is_filling: bool = False
    is_after_newest: bool = False
    is_holding_answers: bool = False
    parent_key: str | None = None
    test_key: str = ""
    sample_size: int = 0
    items_outside: int = 0
    stale_reason: str | None = None
    waiting_reason: str | None = None
    note: str | None = None
    assumptions: str | None = None
    build_id: str = ""

    @property
    def key(self) -> tuple[str, str, int]:
        return self.contract.id, self.period, self.tier

    @property
    def task(self) -> str:
        return str(self.contract.task)

    @property
    def reading(self) -> str:
        return self.contract.frame

    @property
    def source(self) -> str | None:
        return self.contract.source[self.tier - 1] if self.contract.source else None

    @property
    def is_last_tier(self) -> bool:
        return self.tier >= len(self.contract.source)

    @property
    def attributes(self) -> str:
        """The columns of the items table that the frame freezes with it."""
        return json.dumps(dict(zip(("segment_by", "weight"), self.contract.item_columns, strict=True)))

    @property
    def subject(self) -> str:
        versions = (("model", self.model_version), ("prompt", self.prompt_version))
        stated = ", ".join(f"{name} {version}" for name, version in versions if version)
        return f"{self.source} ({stated})" if stated else str(self.source)

    def to_row(self) -> Row:
        contract = self.contract
        return self._asdict() | {
            "contract": contract_text(contract),
            "contract_id": contract.id,
            **{name: getattr(self, name) for name in ("task", "source", "reading", "attributes")},
            **{
                name: getattr(contract, name)
                for name in ("annotators_per_item", "is_external", "keeps_labels", "reads_single_answers")
            },
        }


def read_plan(plan: Table) -> list[PlannedTest]:
    """A warehouse holds each contract as text."""
    return [
        test._replace(contract=contract_of(test.contract)) if isinstance(test.contract, str) else test
        for test in plan.records(PlannedTest)
    ]


def contract_text(contract: Contract) -> str:
    return json.dumps(dict(contract))


@lru_cache(maxsize=1024)
def contract_of(text: str) -> Contract:
    settings = {name: tuple(value) if isinstance(value, list) else value for name, value in json.loads(text).items()}
    return KINDS[str(settings["kind"])].model_construct(**settings)  # type: ignore[arg-type]
