"""The hand-over from the one model that does the statistics to the tables that take their rows from it.

Looks are recorded first, then the other ledgers, then the certificates, then the rest. Each step checks the one before,
so neither a crash nor a partial `--select` shows a result that the ledgers do not back.
"""

import json
from datetime import datetime, timezone

from labelcert.engine.rows import grouped, missing_from
from labelcert.errors import PARTIAL_BUILD, InputError
from labelcert.outcome import Row

ROWS_PER_PART = 500

_KEYS = {"requests": ("task", "period", "item_id", "batch_number"), "tiers": ("test_key",)}


def packed(tables: dict[str, list[Row]]) -> list[Row]:
    """Every table's rows as parts of JSON, each small enough for one statement on any warehouse."""
    return [
        {
            "table_name": name,
            "part": start,
            "rows_json": json.dumps(rows[start : start + ROWS_PER_PART], allow_nan=False),
        }
        for name, rows in tables.items()
        for start in range(0, len(rows), ROWS_PER_PART)
    ]


def unpacked(results: list[Row], name: str) -> list[Row]:
    return [row for part in results if part["table_name"] == name for row in json.loads(part["rows_json"])]


def unrecorded_looks(results: list[Row], looks: list[Row]) -> list[Row]:
    return missing_from(looks, unpacked(results, "looks"), "test_key", "sample_size")


def unrecorded(name: str, results: list[Row], ledger: list[Row], looks: list[Row]) -> list[Row]:
    """The rows that the ledger of requests, tiers or certificates still lacks."""
    _require(not unrecorded_looks(results, looks))
    return _missing(name, results, ledger)


def recorded_certificates(results: list[Row], requests: list[Row], tiers: list[Row], history: list[Row]) -> list[Row]:
    ledgers = {"requests": requests, "tiers": tiers, "certificates": history}
    _require(not any(_missing(name, results, ledger) for name, ledger in ledgers.items()))
    return unpacked(results, "certificates")


def published(name: str, results: list[Row], certificates: list[Row]) -> list[Row]:
    _require(not _revisions(unpacked(results, "certificates"), certificates))
    return unpacked(results, name)


def _missing(name: str, results: list[Row], ledger: list[Row]) -> list[Row]:
    rows = unpacked(results, name)
    return _revisions(rows, ledger) if name == "certificates" else missing_from(ledger, rows, *_KEYS[name])


def _revisions(certificates: list[Row], history: list[Row]) -> list[Row]:
    """The certificates that differ from their last entry in the history, numbered on from it."""
    entries, changed, now = grouped(history, "contract_id", "period"), [], datetime.now(timezone.utc)
    for row in certificates:
        last = max(entries[row["contract_id"], row["period"]], key=lambda entry: entry.get("revision", 0), default={})
        if not last or any(last[name] != value for name, value in row.items() if name in last):
            changed.append(row | {"revision": last.get("revision", 0) + 1, "recorded_at": now})
    return changed


def _require(is_backed: bool) -> None:
    if not is_backed:
        raise InputError(PARTIAL_BUILD)
