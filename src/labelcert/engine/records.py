"""The rows of the working tables, as Python reads and writes them. The models' .yml files describe each column."""

from typing import NamedTuple


class Slice(NamedTuple):
    task: str
    period: str
    source: str
    model_version: str
    prompt_version: str
    label: str
    row_count: int
    id_count: int
    example_item: str
    fingerprint: int


class AnswerTally(NamedTuple):
    task: str
    annotator_id: str
    label: str
    is_blind: bool
    row_count: int
    id_count: int
    example_item: str
    least_probability: float | None
    greatest_probability: float | None
    item_without_probability: str | None


class LabelUse(NamedTuple):
    task: str | None
    label: str | None


class AnsweredItem(NamedTuple):
    task: str
    item_id: str
    annotator_id: str


class FrameItem(NamedTuple):
    frame_id: int
    item_id: str


class Spelling(NamedTuple):
    task: str
    spelling: str
    label_key: str | None
    label: str | None
    is_accepted: bool


class Drift(NamedTuple):
    content_key: str
    part_count: int
    fingerprint: int
    other_fingerprint: int
    items_changed: int = 0
    items_relabelled: int = 0
    items_outside: int = 0
    items_removed: int = 0
    changed_item: str | None = None


class Quantile(NamedTuple):
    frame_id: int
    item_count: int
    fingerprint: int
    pilot_size: int | None
    pilot_rank: int | None
    confidence: float | None


class CellTally(NamedTuple):
    content_key: str
    label: str
    band: int
    segment: str
    weight_class: int
    earlier_class: int
    subgroup: int
    item_count: int
    weight: float | None
    lowest: float | None
    highest: float | None


class Cutoff(NamedTuple):
    """For one cell, or without a `spelling` for the rest of a band."""

    frame_id: int
    pool_key: str
    band: int
    cutoff: int
    spelling: str | None = None
    segment: str | None = None
    weight_class: int | None = None
    earlier_class: int | None = None
    subgroup: int | None = None


class PoolItem(NamedTuple):
    pool_key: str
    label: str
    band: int
    segment: str
    weight_class: int
    earlier_class: int
    subgroup: int
    item_id: str
    confidence: float | None
    weight: float | None
    random_number: int


class RankedAnswer(NamedTuple):
    task: str
    reading: str
    item_id: str
    annotator_id: str
    annotator_group: str | None
    label: str
    label_key: str | None
    inclusion_probability: float | None
    load_number: int
    first_load: int
    is_left_out: bool
    is_retracted: bool
    answer_rank: int | None
    gold_label: str | None


class HumanLabel(NamedTuple):
    task: str
    reading: str
    annotators_per_item: int
    item_id: str
    label_key: str
    is_reference: bool


class Probability(NamedTuple):
    task: str
    source: str
    item_id: str
    label: str
    probability: float


class AnsweredCell(NamedTuple):
    frame_id: int
    label: str
    band: int
    segment: str
    weight_class: int
    earlier_class: int
    subgroup: int
    annotators_per_item: int
    reference_key: str | None
    is_asked: bool
    item_count: int
    blind_answers: int
    blind_agreements: int
    non_blind_answers: int
    non_blind_agreements: int


class SampledItem(NamedTuple):
    contract_id: str
    task: str
    period: str
    source: str
    item_id: str
    stratum: str
    inclusion_probability: float
    machine_label: str | None
    human_label: str | None
    answer_state: str
    confidence: float | None
    weight: float | None
    random_number: int
    cell: int
