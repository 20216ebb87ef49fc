"""What a command hands back: text for people, data for `--json`, and an exit code."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

Row = dict[str, Any]


class Exit(IntEnum):
    """An error exits with 1, and a mistyped command with 2."""

    DONE = 0
    NEEDS_ANSWERS = 3
    NOT_MET = 4
    EMPTY_QUEUE = 5


@dataclass(frozen=True)
class Report:
    text: str
    data: Row
    code: Exit = Exit.DONE


def aligned(rows: list[list[str]], indent: str = "") -> list[str]:
    """Rows of cells as lines of text in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]
