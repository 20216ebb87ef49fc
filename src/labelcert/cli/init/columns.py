"""Which columns annotators may see. A doubtful one is left out, since one leak ends blindness."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from labelcert import checks
from labelcert.cli.files.predictions import COLUMNS
from labelcert.cli.files.tables import column_name
from labelcert.errors import InputError
from labelcert.vocabulary import label_key

SAMPLE_ROWS = 5_000
"""Taken by a hash of the id. The first rows of a table sorted by label or source would hide what gives a label away."""

_Rows = Sequence[Mapping[str, str]]
_Labels = dict[tuple[str | None, str | None], dict[str, str]]
"""For each task and source, the key of each item's label."""
_QUEUE_COLUMNS = ("position", "answers_needed", "answered_by")
_MACHINE_WORDS = re.compile(
    r"label|predict|confiden|probab|logprob|logit|score|rationale|reason|explan|justif|verdict|judg|sentiment|categor"
    r"|output|response|completion|truth|suggest|thought|thinking|certain|entropy|annotat|classif"
    r"|(^|_)(pred|prob|conf|class|answer|gold|target|rating|grade|result|decision|model|llm|gpt|ai|machine|raw|y)s?\d*(_|$)"
)


@dataclass(frozen=True)
class Shown:
    columns: list[str]
    left_out: dict[str, str]
    """Each other column, with the reason."""


def shown_columns(columns: Sequence[str], items: _Rows, predictions: _Rows, show: Sequence[str]) -> Shown:
    """Judge each of the items' columns by its name, and by samples of the items and of the predictions."""
    extra = [column for column in columns if column not in (*COLUMNS, *_QUEUE_COLUMNS)]
    if show:
        named = list(dict.fromkeys(map(column_name, show)))
        for column in named:
            if column not in extra:
                hint = checks.nearest(column, extra) if extra else "the input has no other columns, so give --items"
                raise InputError(f"--show cannot show '{column}'; {hint}")
        return Shown(named, {column: "not named by --show" for column in extra if column not in named})
    labels: _Labels = {}
    for row in predictions:
        if key := label_key(row["label"]):
            labels.setdefault((row.get("task"), row.get("source")), {})[row["item_id"]] = key
    keys = {key for own in labels.values() for key in own.values()}
    left_out = {column: reason for column in extra if (reason := _objection(column, items, labels, keys))}
    return Shown([column for column in extra if column not in left_out], left_out)


def _objection(column: str, rows: _Rows, labels: _Labels, keys: set[str]) -> str | None:
    values = [value for row in rows if (value := row[column].strip())]
    if not values:
        return "it is empty"
    if _MACHINE_WORDS.search(column):
        return "its name suggests the machine's output"
    if 2 * sum(label_key(value) in keys for value in values) > len(values):
        return "it holds labels"
    if 2 * sum(bool(re.fullmatch(r"[-+\d\s.,eE%\[\]()]+|(?i:true|false)", value)) for value in values) > len(values):
        return "it holds numbers, which may be scores"
    by_item: dict[tuple[str | None, ...], str] = {}
    for row in rows:
        if by_item.setdefault((row.get("task"), row.get("period"), row["item_id"]), row[column]) != row[column]:
            return "it differs between the rows of one item"
    for (task, _), own in labels.items():
        texts = {row["item_id"]: row[column] for row in rows if task is None or row.get("task", task) == task}
        pairs = [(texts[item], key) for item, key in own.items() if item in texts]
        if _is_code_for_label(pairs) or _names_label(pairs):
            return "it gives the label away"
    return None


def _is_code_for_label(pairs: list[tuple[str, str]]) -> bool:
    """Whether a few values, each often repeated, predict the label far better than always guessing the commonest."""
    commonest = {value: count for (value, _), count in reversed(Counter(pairs).most_common())}
    errors_without = len(pairs) - max(Counter(key for _, key in pairs).values(), default=0)
    return 2 * len(commonest) <= len(pairs) and 5 * (len(pairs) - sum(commonest.values())) < errors_without


def _names_label(pairs: list[tuple[str, str]]) -> bool:
    """Whether the text mostly names its own row's label, and seldom the label of a row that has another."""

    def names(text: str, key: str) -> bool:
        return key in (folded := text.casefold()) and bool(re.search(rf"(?<!\w){re.escape(key)}(?!\w)", folded))

    keys = sorted({key for _, key in pairs})
    another = dict(zip(keys, keys[1:] + keys[:1], strict=True))
    return 2 * sum(names(text, key) - names(text, another[key]) for text, key in pairs) > len(pairs)
