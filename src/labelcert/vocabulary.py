"""When two spellings are one label."""

import re
import unicodedata
from functools import lru_cache

MIN_USES = 3
"""A label with fewer items or answers than this is taken for stray output or a rare class."""

_DECIMAL = re.compile(r"(-?\d+)\.(\d*?)0*", re.ASCII)


@lru_cache(maxsize=2**16)
def label_key(spelling: str | None) -> str | None:
    """The form in which labels are compared, or None for an abstention or a skip.

    >>> label_key(" Positive "), label_key("1.0"), label_key("2.50"), label_key("007"), label_key(" ")
    ('positive', '1', '2.5', '007', None)
    """
    key = unicodedata.normalize("NFC", (spelling or "").strip().casefold())
    if number := _DECIMAL.fullmatch(key):
        return f"{number[1]}.{number[2]}" if number[2] else number[1]
    return key or None
