"""Which columns annotators may see. A doubtful one is left out, since one leak ends blindness."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from labelcert import checks
from labelcert.cli.files.predictions import COLUMNS
from labelcert.cli.files.tables import column_name
from labelcert.errors import InputError
from labelcert.vocabulary import label_key

SAMPLE_ROWS = 5_000

_Rows = Sequence[Mapping[str, str]]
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


def shown_columns(columns: Sequence[str], rows: _Rows, labels: Collection[str | None], show: Sequence[str]) -> Shown:
    """Judge each column by its name and by a sample of rows. `labels` holds the keys of the machine's labels."""
    extra = [column for column in columns if column not in (*COLUMNS, *_QUEUE_COLUMNS)]
    if show:
        named = list(dict.fromkeys(map(column_name, show)))
        for column in named:
            if column not in extra:
                cure = checks.nearest(column, extra) if extra else "the input has no other columns, so give --items"
                raise InputError(f"--show cannot show '{column}'; {cure}")
        return Shown(named, {column: "not named by --show" for column in extra if column not in named})
    left_out = {column: reason for column in extra if (reason := _objection(column, rows, labels))}
    return Shown([column for column in extra if column not in left_out], left_out)


def _objection(column: str, rows: _Rows, labels: Collection[str | None]) -> str | None:
    values = [value for row in rows if (value := row[column].strip())]
    if not values:
        return "it is empty"
    if _MACHINE_WORDS.search(column):
        return "its name suggests the machine's output"
    if 2 * sum(label_key(value) in labels for value in values) > len(values):
        return "it holds labels"
    if 2 * sum(bool(re.fullmatch(r"[-+\d\s.,eE%\[\]()]+|(?i:true|false)", value)) for value in values) > len(values):
        return "it holds numbers, which may be scores"
    if "label" not in rows[0]:
        return None
    by_item: dict[tuple[str | None, ...], str] = {}
    for row in rows:
        if by_item.setdefault((row.get("task"), row.get("period"), row["item_id"]), row[column]) != row[column]:
            return "it differs between the rows of one item"
    pairs = list({row["item_id"]: (row[column], key) for row in rows if (key := label_key(row["label"]))}.values())
    return "it gives the label away" if _is_code_for_label(pairs) or _names_label(pairs) else None


def _is_code_for_label(pairs: list[tuple[str, str]]) -> bool:
    """Whether a few values, each often repeated, leave little doubt about the label."""
    commonest = {value: count for (value, _), count in reversed(Counter(pairs).most_common())}
    doubt = len(pairs) - max(Counter(key for _, key in pairs).values(), default=0)
    return 2 * len(commonest) <= len(pairs) and 5 * (len(pairs) - sum(commonest.values())) < doubt


def _names_label(pairs: list[tuple[str, str]]) -> bool:
    """Whether the text mostly names its own row's label, and seldom the label of a row that has another."""

    def names(text: str, key: str) -> bool:
        return key in (folded := text.casefold()) and bool(re.search(rf"(?<!\w){re.escape(key)}(?!\w)", folded))

    keys = sorted({key for _, key in pairs})
    another = dict(zip(keys, keys[1:] + keys[:1], strict=True))
    return 2 * sum(names(text, key) - names(text, another[key]) for text, key in pairs) > len(pairs)
