"""The number keys that answer. A key never stands for a label that shows another number."""

import re
from collections.abc import Sequence

from labelcert.vocabulary import label_key

_DIGITS = "1234567890"
_NUMBER = re.compile(r"(?:(?<!\w)[-+−])?\d+(?:[.,]\d+)?")


def number_keys(labels: Sequence[str]) -> list[str] | None:
    """A key for each label, or None where people must type the label.

    >>> number_keys(["no", "yes"]), number_keys(["LABEL_0", "LABEL_1"]), number_keys(["-1", "0", "1"])
    (['1', '2'], ['0', '1'], None)
    """
    numbers = [str(label_key(" ".join(_NUMBER.findall(label)))) for label in labels]
    if len(set(numbers) & set(_DIGITS)) == len(labels):
        return numbers
    numbered = [label for label in labels if _NUMBER.search(label)]
    if len(labels) > len(_DIGITS) or len(numbered) > 1 or any(map(_NUMBER.match, numbered)):
        return None
    return list(_DIGITS[: len(labels)])
