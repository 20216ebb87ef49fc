"""The previous certificate: what one period's test tells the next."""

import json
import math
from dataclasses import dataclass


@dataclass(frozen=True)
class CertifiedThreshold:
    """One certified threshold, and its sample."""

    label: str | None
    """The machine label of a `per_class` contract, or None."""
    threshold: float
    sample_size: int
    errors: int


@dataclass(frozen=True)
class PreviousCertificate:
    """The thresholds that an earlier period certified."""

    kept: tuple[CertifiedThreshold, ...]
    is_violated: bool = False
    """Whether a period since has broken it. Only a window carries such a certificate on."""

    def of(self, label: str | None) -> CertifiedThreshold | None:
        return next((kept for kept in self.kept if kept.label == label), None)

    def to_json(self) -> str:
        """Strict JSON, in which the threshold that keeps every item is null."""
        rows = [
            vars(kept) | {"threshold": None if kept.threshold == -math.inf else kept.threshold} for kept in self.kept
        ]
        return json.dumps([row | {"is_violated": True} for row in rows or [{}]] if self.is_violated else rows)

    @classmethod
    def from_json(cls, text: str) -> "PreviousCertificate":
        rows = json.loads(text)
        flags = [row.pop("is_violated", False) for row in rows]
        kept = (row | {"threshold": -math.inf} if row["threshold"] is None else row for row in rows if row)
        return cls(tuple(CertifiedThreshold(**row) for row in kept), any(flags))
