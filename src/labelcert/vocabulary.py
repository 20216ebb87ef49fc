"""When two spellings are one label."""

import re
import unicodedata
from functools import lru_cache

MIN_USES = 3
"""A label with fewer items or answers than this is taken for stray output or a rare class."""

_DECIMAL = re.compile(r"(-?\d+)\.(\d*?)0*", re.ASCII)
_FULL_WIDTH = re.compile("[\u3000\uff01-\uff9f]+")
"""Only these are narrowed. Unicode's other compatibility forms would make one label of x² and x2."""
_MARKS = dict(zip("*`\"'“‘„«「", "*`\"'”’“»」", strict=True))
"""The characters that open and close emphasis or a quotation."""


@lru_cache(maxsize=2**16)
def label_key(spelling: str | None) -> str | None:
    """The form in which labels are compared, or None for an abstention or a skip.

    Ledgers hold the keys of earlier releases. Given one of those, this returns today's key of the same label.

    >>> label_key("Yes."), label_key("**Yes**"), label_key('"ｙｅｓ"'), label_key("C++"), label_key("-1.0")
    ('yes', 'yes', 'yes', 'c++', '-1')
    """
    return plain_key(undecorated(spelling or ""))


def plain_key(spelling: str | None) -> str | None:
    """A spelling without its case, outer spaces and trailing zeros. Stored digests rest on this: never change it.

    >>> plain_key(" Positive "), plain_key("1.0"), plain_key("2.50"), plain_key("007"), plain_key(" ")
    ('positive', '1', '2.5', '007', None)
    """
    key = unicodedata.normalize("NFC", (spelling or "").strip().casefold())
    if number := _DECIMAL.fullmatch(key):
        return f"{number[1]}.{number[2]}" if number[2] else number[1]
    return key or None


def undecorated(spelling: str) -> str:
    """A spelling in ordinary letters, without the emphasis, quotes and full stop around it.

    >>> undecorated('**"Yes".**'), undecorated("***"), undecorated('"a" or "b"'), undecorated("well...")
    ('Yes', '***', '"a" or "b"', 'well...')
    """
    text = _FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), spelling).strip()
    while (inner := _peeled(text)) != text and any(map(str.isalnum, inner)):
        text = inner
    return text


def is_decorated(spelling: str) -> bool:
    return undecorated(spelling) != spelling.strip()


def _peeled(text: str) -> str:
    if text.endswith((".", "。")) and not text.endswith(".."):
        return text[:-1].strip()
    for opening, closing in _MARKS.items():
        depth = len(text) - len(text.lstrip(opening))
        if depth and text.endswith(closing * depth) and closing * depth not in text[depth:-depth]:
            return text[depth:-depth].strip()
    return text
