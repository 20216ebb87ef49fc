"""Which of the machine's labels are classes, and which are stray output that could give an item's answer away."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from labelcert.cli.report import Row
from labelcert.cli.rows import grouped
from labelcert.tasks import Task
from labelcert.vocabulary import MIN_USES, is_decorated

MIN_LOOKALIKES = 20
"""A label of fewer than MIN_USES items is a class if this many classes have its form, as among a thousand names."""

MIN_EXTRA_WORDS = 3
MIN_RATIO = 10
"""A label is a sentence about another if it has MIN_EXTRA_WORDS more words, and is this many times rarer."""


def item_counts(slices: Iterable[Row], task: Task) -> dict[str, int]:
    """About how many items have each of the machine's labels. One that several runs labelled alike counts once.

    A slice is a `label` in one `run`, with its `row_count` and an `example_item`.
    """
    keyed = (row | {"key": key} for row in slices if (key := task.key(row["label"])))
    counts = {}
    for key, rows in grouped(keyed, "key").items():
        commonest = min(rows, key=lambda row: (is_decorated(row["label"]), -row["row_count"], row["label"]))
        runs = [sum(row["row_count"] for row in run) for run in grouped(rows, "run").values()]
        label = task.declared.get(key, task.without_alias(commonest["label"]).strip())
        counts[label] = max(*runs, len({row["example_item"] for row in rows}))
    return counts


def merged_spellings(items: Mapping[str, int], task: Task) -> dict[str, int]:
    """The number of items of each label, under its commonest plain spelling. `items` has that for each spelling."""
    commonest: dict[str, str] = {}
    counts = Counter[str]()
    for spelling in sorted(items, key=lambda spelling: (is_decorated(spelling), -items[spelling], spelling)):
        if key := task.key(spelling):
            counts[commonest.setdefault(key, task.without_alias(spelling).strip())] += items[spelling]
    return counts


def real_labels(items: Mapping[str, int]) -> list[str]:
    """The classes among labels that have these numbers of items."""
    common = {_words(label): count for label, count in items.items() if count >= MIN_USES}
    plain = [label for label, count in items.items() if not _is_sentence(_words(label), count, common)]
    forms = Counter(_form(label) for label in plain if items[label] >= MIN_USES)
    return [label for label in plain if items[label] >= MIN_USES or forms[_form(label)] >= MIN_LOOKALIKES]


def _words(label: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", label.casefold()))


def _is_sentence(words: tuple[str, ...], count: int, common: Mapping[tuple[str, ...], int]) -> bool:
    """`The lamp review is neutral` names one label. `neither positive nor negative` names two, and tells nothing."""
    lengths = {len(other) for other in common if 0 < len(other) <= len(words) - MIN_EXTRA_WORDS}
    phrases = {words[start : start + length] for length in lengths for start in range(len(words) - length + 1)}
    return sum(common.get(phrase, 0) >= MIN_RATIO * count for phrase in phrases) == 1


def _form(label: str) -> str:
    """
    >>> _form("Tiger shark"), _form("class_017")
    ('a a', 'a_0')
    """
    return re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "0", label))


def in_alphabetical_order(labels: Iterable[str]) -> list[str]:
    """Numbers first, by value. The order says nothing of how often the machine gives a label."""
    return sorted(labels, key=lambda label: (float(label) if is_number(label) else float("inf"), label.casefold()))


def is_number(label: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d+(\.\d+)?", label))
