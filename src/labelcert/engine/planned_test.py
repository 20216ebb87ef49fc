"""The plan of a build as records: a contract on one period and tier, with the parts of the frame that serves it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from labelcert.contracts import KINDS, Contract
from labelcert.contracts.labeller import Labeller
from labelcert.contracts.outcome import Row
from labelcert.engine.session import Table
from labelcert.words import with_versions

OUTGROWN = (
    "The external sample could not have drawn the late items. Give them a period of their own, or remove "
    "`sample: external` to draw a sample here."
)

Version = tuple[str, str]
"""A model version and a prompt version, each empty where the predictions state none."""


def version_of(record: Any) -> Version:
    return record.model_version, record.prompt_version


class Part(NamedTuple):
    """Items that were frozen together, or that this build must freeze. `labelcert_int_plan` describes each field."""

    frame_id: int
    model_version: str
    prompt_version: str
    salt: str
    first_part: int | None = None
    loads_before: int = 0
    outgrown_loads: int = 0
    left_out: str | None = None
    aliases: str | None = None
    is_reused: bool | None = None
    labels: str | None = None
    top_up: int | None = None
    unspent: int | None = None
    is_new: bool = False
    donor_id: int | None = None
    vote_labels: str | None = None
    learned: str | None = None
    drawn_from: int | None = None
    rivals: str | None = None

    @classmethod
    def of(cls, record: Any) -> "Part":
        return cls(**{name: getattr(record, name) for name in cls._fields if hasattr(record, name)})


class PlannedTest(NamedTuple):
    """`labelcert_int_plan` describes each field."""

    contract: Contract
    period: str
    tier: int = 1
    purpose: Literal["test", "standing", "window"] = "test"
    model_version: str | None = None
    """Empty where the predictions state none, and None where they do not settle on one."""
    prompt_version: str | None = None
    is_one_of_versions: bool = False
    parts: tuple[Part, ...] = ()
    window_parts: tuple[int, ...] = ()
    is_purged: bool = False
    is_filling: bool = False
    is_after_newest: bool = False
    is_holding_answers: bool = False
    parent_key: str | None = None
    test_key: str = ""
    sample_size: int = 0
    budget: int = 0
    budget_part: int = 0
    items_outside: int = 0
    stale_reason: str | None = None
    waiting_reason: str | None = None
    note: str | None = None
    assumptions: str | None = None
    build_id: str = ""

    @property
    def key(self) -> tuple[Any, ...]:
        return self.contract.id, self.period, self.tier, self.purpose, self.frame_ids

    @property
    def frame_ids(self) -> tuple[int, ...]:
        return tuple(part.frame_id for part in self.parts)

    @property
    def salt(self) -> str | None:
        return self.parts[0].salt if self.parts else None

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
    def labeller(self) -> Labeller:
        """Its source, under the versions that the contract pins."""
        return Labeller(self.source, self.contract.model_version, self.contract.prompt_version)

    @property
    def is_last_tier(self) -> bool:
        return self.tier >= len(self.contract.source)

    @property
    def is_first_stage(self) -> bool:
        """Whether it only draws the items that the next source labels, and asks people nothing."""
        return bool(self.contract.first_stage_size) and not self.is_last_tier

    @property
    def attributes(self) -> str:
        """What the frame freezes beside the source's labels. Contracts that agree in this share it."""
        contract = self.contract
        columns = dict(zip(("segment_by", "weight"), contract.item_columns, strict=True))
        others = {
            "helpers": contract.other_sources,
            "rivals": contract.compared_with,
            "splits_ties": contract.splits_ties,
        }
        return json.dumps(columns | {name: value for name, value in others.items() if value})

    @property
    def subject(self) -> str:
        """The source with its versions."""
        versions = dict.fromkeys(map(version_of, self.parts or [self]))
        return with_versions(str(self.source), versions)

    @property
    def source_name(self) -> str:
        """The source as the result tables name it, which tells a period's tests apart."""
        return self.subject if self.is_one_of_versions else str(self.source)

    def with_parts(self, parts: Sequence[Part]) -> "PlannedTest":
        return self._replace(parts=tuple(parts)).with_version_of(parts)

    def with_version_of(self, records: Iterable[Any]) -> "PlannedTest":
        """With the version of some parts or slices, if they share one."""
        versions = set(map(version_of, records))
        model, prompt = min(versions) if len(versions) == 1 else (None, None)
        return self._replace(model_version=model, prompt_version=prompt)

    def to_rows(self) -> Iterator[Row]:
        """A row for each part, which SQL reads. The first lists all the parts, and is the one that Python reads."""
        contract = self.contract
        shared = self._asdict() | {
            "contract": contract_text(contract),
            "contract_id": contract.id,
            "parts": None,
            "window_parts": None,
            **{name: getattr(self, name) for name in ("task", "source", "reading", "attributes")},
            **{
                name: getattr(contract, name)
                for name in ("annotators_per_item", "is_external", "keeps_labels", "reads_single_answers")
            },
        }
        first, *others = [shared | part._asdict() for part in self.parts] or [shared | {"is_new": False}]
        yield first | {"parts": json.dumps(self.parts), "window_parts": json.dumps(self.window_parts)}
        yield from others


def read_plan(plan: Table) -> list[PlannedTest]:
    return [
        _from_text(test) if isinstance(test.parts, str) else test
        for test in plan.records(PlannedTest)
        if test.parts is not None
    ]


def _from_text(row: Any) -> PlannedTest:
    """A warehouse holds the contract and the lists as JSON."""
    test: PlannedTest = row._replace(
        contract=contract_of(row.contract), parts=(), window_parts=tuple(json.loads(row.window_parts))
    )
    parts = list(map(Part._make, json.loads(row.parts)))
    return test.with_parts(parts) if parts else test


def contract_text(contract: Contract) -> str:
    return json.dumps(dict(contract))


@lru_cache(maxsize=1024)
def contract_of(text: str) -> Contract:
    settings = {name: _hashable(value) for name, value in json.loads(text).items()}
    return KINDS[settings["kind"]].model_construct(**settings)


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, list) else value
