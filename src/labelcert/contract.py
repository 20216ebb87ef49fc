"""A contract's settings, checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from labelcert import checks
from labelcert.errors import InputError

MAX_ANSWERS = 100_000
"""The largest budget or sample size."""


@dataclass(frozen=True)
class Contract:
    """One entry of `labelcert_contracts`. docs/settings.md explains each key."""

    id: str
    kind: str
    source: tuple[str, ...] = ()
    task: str | None = None
    confidence: float = 0.9
    frame: str = "1"
    sample: str = "queue"
    model_version: str | None = None
    prompt_version: str | None = None
    reuse_sample: bool = False
    since: str | None = None
    annotators_per_item: int = 1
    sample_size: int | None = None
    # selective_risk
    error: float = 0.1
    method: str = "sequential"
    per_class: bool = False
    # ppi
    design: str = "stratified"
    labels: tuple[str, ...] = ()
    segment_by: tuple[str, ...] = ()
    weight: str | None = None
    score_range: tuple[float, float] | None = None
    # alt_test
    margin: float = 0.1
    scoring: str = "accuracy"
    fdr: float | None = None
    # distributional
    max_distance: float = 1.0

    @property
    def is_external(self) -> bool:
        return self.sample == "external"

    @property
    def has_scores(self) -> bool:
        return self.score_range is not None or self.scoring == "rmse"

    @property
    def is_sequential(self) -> bool:
        return self.kind == "selective_risk" and self.method == "sequential"


_OWN_KEYS: dict[str, dict[str, checks.Check]] = {
    "selective_risk": {"error": checks.share(0.1), "method": checks.one_of("sequential", "split"),
                       "per_class": checks.flag},
    "ppi": {"design": checks.one_of("stratified", "uniform"), "labels": checks.texts, "segment_by": checks.texts,
            "weight": checks.text, "score_range": checks.bounds},
    "alt_test": {"margin": checks.share(0.1, closed=True), "scoring": checks.one_of("accuracy", "rmse"),
                 "fdr": checks.share(0.05)},
    "distributional": {"max_distance": checks.share(0.2)},
}  # fmt: skip
_COMMON_KEYS: dict[str, checks.Check] = {
    "id": checks.text,
    "kind": checks.one_of(*_OWN_KEYS),
    "source": checks.texts,
    "task": checks.text,
    "confidence": checks.share(0.9),
    "frame": checks.text,
    "sample": checks.one_of("queue", "external"),
    "model_version": checks.text,
    "prompt_version": checks.text,
    "reuse_sample": checks.flag,
    "since": checks.text,
    "annotators_per_item": checks.whole(1, 25),
    "sample_size": checks.whole(1, MAX_ANSWERS),
}
_REQUIRED = {"selective_risk": ("error", 0.1), "distributional": ("max_distance", 0.2)}
_MIN_ANSWERS_PER_ITEM = {"alt_test": 2, "distributional": 3}


def parse_contract(entry: Any) -> Contract:
    """Check one contract as YAML gives it."""
    if not isinstance(entry, Mapping) or entry.get("id") is None:
        raise InputError(f"the contract {entry!r} has no id; write it like {{id: rates, kind: ppi}}")
    where = f"contract '{entry['id']}': "
    kind = checks.checked({"kind": entry.get("kind") or ""}, _COMMON_KEYS, where)["kind"]
    values = checks.checked(entry, _COMMON_KEYS | _OWN_KEYS[kind], where)
    if kind in _REQUIRED and _REQUIRED[kind][0] not in values:
        raise InputError("{}{} is missing; give a share such as {}".format(where, *_REQUIRED[kind]))
    if kind in _MIN_ANSWERS_PER_ITEM:
        values.setdefault("annotators_per_item", 3)
    contract = Contract(**values)
    if conflict := _conflict(contract):
        raise InputError(where + conflict)
    return contract


def _conflict(contract: Contract) -> str | None:
    is_cascade = len(contract.source) > 1
    least = _MIN_ANSWERS_PER_ITEM.get(contract.kind, 1)
    if is_cascade and contract.kind != "selective_risk":
        return "source is a list, but only selective_risk can be a cascade; give one source"
    if is_cascade and contract.is_external:
        return "a cascade draws a fresh sample for each tier; remove `sample: external` or give one source"
    if is_cascade and (contract.model_version or contract.prompt_version):
        return "a cascade cannot pin versions; keep one version of each source in the predictions"
    if contract.sample_size and (contract.is_sequential or contract.is_external):
        return "sample_size applies only to a fixed sample that the queue draws; remove it, or set labelcert_budget"
    if contract.annotators_per_item < least:
        return f"annotators_per_item is {contract.annotators_per_item}; {contract.kind} needs at least {least}"
    if contract.fdr and contract.fdr > 1 - contract.confidence + 1e-12:
        return f"fdr is {contract.fdr}; it may only be stricter than 1 - confidence, {1 - contract.confidence:.3g}"
    if contract.score_range and contract.labels:
        return "score_range reports one mean, so labels has no effect; remove one of the two"
    return None
