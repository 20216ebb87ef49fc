"""The kinds of contract. Each module owns its settings, test key, sample size, look rule, evaluation and tables."""

from collections.abc import Mapping
from typing import Any

from labelcert import checks
from labelcert.contracts.alt_test import AltTest
from labelcert.contracts.base import Contract
from labelcert.contracts.compare import Compare
from labelcert.contracts.distributional import Distributional
from labelcert.contracts.rate import Rate
from labelcert.contracts.selective_risk import SelectiveRisk
from labelcert.errors import InputError

KINDS: dict[str, type[Contract]] = {
    "selective_risk": SelectiveRisk,
    "ppi": Rate,
    "compare": Compare,
    "alt_test": AltTest,
    "distributional": Distributional,
}

__all__ = ["KINDS", "Contract", "parse_contract"]


def parse_contract(entry: Any) -> Contract:
    """Check one contract as YAML gives it."""
    if not isinstance(entry, Mapping) or entry.get("id") is None:
        raise InputError(f"the contract {entry!r} has no id; write it like {{id: rates, kind: ppi}}")
    where, kind = f"contract '{entry['id']}': ", entry.get("kind") or ""
    if str(kind) not in KINDS:
        raise InputError(f"{where}kind is {kind!r}; {checks.nearest(str(kind), KINDS)}")
    return checks.parse(KINDS[kind], entry, where)
