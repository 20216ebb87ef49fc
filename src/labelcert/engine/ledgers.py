"""The rows of the ledgers. A field with a default is NULL in the rows of an earlier format."""

import json
import math
from datetime import datetime
from typing import NamedTuple


class FrameRecord(NamedTuple):
    frame_id: int
    task: str
    period: str
    source: str
    model_version: str
    prompt_version: str
    reading: str
    seed: str
    attributes: str
    tier: int
    parent_key: str | None
    salt: str
    outgrown_loads: int
    loads_before: int
    freeze_number: int
    item_count: int
    fingerprint: int
    cuts: str
    content_key: str
    left_out: str | None = None
    aliases: str | None = None
    is_reused: bool | None = None
    labels: str | None = None
    first_part: int | None = None
    top_up: int | None = None
    unspent: int | None = None
    vote_labels: str | None = None
    learned: str | None = None
    drawn_from: int | None = None
    ties: str | None = None
    rivals: str | None = None


class FrozenAnswer(NamedTuple):
    task: str
    reading: str
    item_id: str
    annotator_id: str
    label: str
    label_key: str | None
    annotator_group: str | None
    inclusion_probability: float | None
    load_number: int
    turn: int


class Look(NamedTuple):
    task: str
    period: str
    kind: str
    look: int
    level: float
    test_key: str
    sample_size: int
    parent_key: str | None
    contract_id: str
    anchor: str | None
    """The previous certificate as it stood when the look began."""
    salt: str
    source: str
    probabilities_key: str | None
    design: str | None = None


class Request(NamedTuple):
    task: str
    period: str
    item_id: str
    batch_number: int
    test_key: str
    answers_wanted: int
    answers_before: int
    extra_answers: int
    item_period: str | None = None
    """The item's period, where a window asks for one of an earlier period."""

    @property
    def is_free(self) -> bool:
        """Whether the item had all the answers that it needed when it was wanted."""
        return self.answers_wanted <= self.answers_before


class ClosedTier(NamedTuple):
    """What tells whether a tier hands on any item."""

    test_key: str
    spelling: str | None
    threshold: float | None
    keeps_all: bool | None

    @property
    def rule(self) -> float | None:
        """Before `keeps_all`, a threshold below -1e300, the least confidence that is read, stood for it."""
        return -math.inf if self.keeps_all or (self.threshold or 0) < -1e300 else self.threshold


class HandedOn(NamedTuple):
    """A row of the tiers ledger: a cascade's threshold for one spelling, or one item of a rate's first stage."""

    test_key: str
    frame_id: int
    spelling: str | None
    threshold: float | None
    keeps_all: bool | None = None
    item_id: str | None = None
    segment: str | None = None
    weight: float | None = None


class Certificate(NamedTuple):
    certificate_key: str
    contract_id: str
    task: str
    period: str
    kind: str
    source: str | None
    status: str
    reason: str
    statement: str | None
    threshold: float | None
    coverage: float | None
    items_kept: int | None
    items_in_frame: int | None
    items_outside_frame: int
    labels_used: int
    labels_needed: int | None
    error: float | None
    confidence: float
    method: str | None
    look: int | None
    level: float | None
    model_version: str | None
    prompt_version: str | None
    revision: int
    recorded_at: datetime
    items_known: int | None = None
    first_period: str | None = None
    items_in_window: int | None = None
    parts: str | None = None
    summary: str | None = None

    @property
    def frame_ids(self) -> list[int]:
        """The period's parts that it covers, or none where that is a frame's first part alone."""
        return list(json.loads(self.parts or "[]"))
