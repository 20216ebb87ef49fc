"""Predictions that have a language model's `response` in place of a label, read by the chat macros on DuckDB."""

import json
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import Any

_BATCH = 5_000


def has_only_responses(columns: Collection[str]) -> bool:
    return "response" in columns and "label" not in columns


def read_responses(responses: Iterable[Any]) -> Iterator[tuple[str | None, float | None]]:
    """The label and the confidence of each response, which is JSON text, a dict or None."""
    import duckdb

    texts = (each if isinstance(each, str) else json.dumps(each, default=list) for each in responses)
    with duckdb.connect() as connection:
        while batch := list(islice(texts, _BATCH)):
            yield from connection.execute(_query(), [json.dumps(batch)]).fetchall()


@cache
def _query() -> str:
    from labelcert.macros import render

    label, confidence = (render(name, "response") for name in ("chat_label", "chat_confidence"))
    return f"""select {label}, {confidence} from (select unnest(from_json(?, '["varchar"]')) as response)"""
