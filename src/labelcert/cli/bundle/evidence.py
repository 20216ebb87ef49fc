"""The tables of a bundle's evidence. They are a stored format: a later field needs a default that keeps the meaning."""

from dataclasses import dataclass
from typing import Any, NamedTuple, get_args, get_type_hints

from labelcert.engine.ledgers import FrameRecord, HandedOn, Look, Request
from labelcert.engine.records import HumanLabel, Probability


class Item(NamedTuple):
    """A row of `labelcert_ledger_frame_items`."""

    frame_id: int
    item_id: str
    label: str
    confidence: float | None
    random_number: int
    segment: str | None
    weight: float | None
    earlier_answers: int | None
    votes: int | None


class Test(NamedTuple):
    """A row of `labelcert_int_plan`. One without parts only tells whose requests the others must not see."""

    contract: str
    period: str
    tier: int
    test_key: str
    parts: str = "[]"
    window_parts: str = "[]"
    is_one_of_versions: bool = False
    parent_key: str | None = None
    sample_size: int = 0
    budget: int = 0
    budget_part: int = 0
    assumptions: str | None = None
    previous: str | None = None


class Answer(NamedTuple):
    """A row of `labelcert_int_answers`."""

    task: str
    reading: str
    item_id: str
    annotator_id: str
    annotator_group: str | None
    label: str
    inclusion_probability: float | None
    load_number: int
    first_load: int
    is_left_out: bool
    is_retracted: bool
    answer_rank: int | None


class TaskRules(NamedTuple):
    task: str
    labels: str
    rules: str


class ShownLabel(NamedTuple):
    task: str
    label_key: str
    label: str


class Sampled(NamedTuple):
    """A row of `labelcert_sample`."""

    contract_id: str
    period: str
    source: str
    item_id: str
    inclusion_probability: float
    machine_label: str | None
    human_label: str | None


@dataclass(frozen=True)
class Tables:
    """All but the items, which may be too many to hold."""

    tasks: list[TaskRules]
    labels: list[ShownLabel]
    tests: list[Test]
    frames: list[FrameRecord]
    tiers: list[HandedOn]
    looks: list[Look]
    requests: list[Request]
    answers: list[Answer]
    other_labels: list[HumanLabel]
    """People's labels that are no evidence, such as reviews. Their items are not handed over as the machine's."""
    probabilities: list[Probability]
    sample: list[Sampled]


RECORDS: dict[str, Any] = {name: get_args(kind)[0] for name, kind in get_type_hints(Tables).items()}
FILES = {name: f"evidence/{name}.parquet" for name in ("items", *RECORDS)}
