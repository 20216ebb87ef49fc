"""Text in a workbook's cell, which holds no control character and has a greatest length."""

import re

CUT = " [cut here: a cell holds no more]"

_MAX_BYTES = 2 * 32_767
"""In UTF-16, which is how Excel counts."""

_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# Only what `to_cell` writes. openpyxl drops `x005F_` from shared strings, so `_x0041_` may be the text itself.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


def to_cell(text: str) -> str:
    r"""The text in the format's own escapes, with a mark where it had to be cut.

    >>> to_cell("a\rb")
    'a_x000D_b'
    """
    escaped = _UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    encoded = escaped.encode("utf-16-le")
    if len(encoded) <= _MAX_BYTES:
        return escaped
    return encoded[: _MAX_BYTES - 2 * len(CUT)].decode("utf-16-le", errors="ignore") + CUT


def from_cell(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
