"""Checks for single settings. Each returns the value in its plain form, or raises the cure."""

import difflib
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from labelcert.errors import InputError

Check = Callable[[Any], Any]


def checked(entry: Mapping[str, Any], keys: Mapping[str, Check], where: str) -> dict[str, Any]:
    """The entry's values that are not null, each passed through the check for its key."""
    values = {}
    for key, value in entry.items():
        if key not in keys:
            raise InputError(f"{where}unknown key '{key}'; {nearest(str(key), keys)}")
        if value is not None:
            try:
                values[key] = keys[key](value)
            except InputError as cure:
                raise InputError(f"{where}{key} is {value!r}; {cure}") from None
    return values


def nearest(word: str, choices: Iterable[str]) -> str:
    """A cure that names the closest choice, and then the others."""
    ordered = sorted(choices)
    closest = difflib.get_close_matches(word, ordered, n=1, cutoff=0)[0]
    return f"did you mean '{closest}'? The choices are {listed(ordered, most=30)}"


def listed(words: Iterable[str], most: int = 10) -> str:
    quoted = [f"'{word}'" for word in words]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")


def _number(value: Any) -> float:
    """Numbers may come as text, as they do from `env_var`. Anything else is NaN, which fails every range."""
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError):
        return math.nan


def share(example: float, *, closed: bool = False) -> Check:
    def check(value: Any) -> float:
        number = _number(value)
        if not (0 <= number <= 1 if closed else 0 < number < 1):
            raise InputError(f"give a share such as {number / 100 if 1 < number < 100 else example:g}")
        return number

    return check


def whole(least: int, most: int) -> Check:
    def check(value: Any) -> int:
        number = _number(value)
        if not (least <= number <= most and number.is_integer()):
            raise InputError(f"give a whole number from {least:,} to {most:,}")
        return int(number)

    return check


def one_of(*choices: str) -> Check:
    def check(value: Any) -> str:
        if value not in choices:
            raise InputError(nearest(str(value), choices))
        return str(value)

    return check


def flag(value: Any) -> bool:
    if str(value).lower() not in ("true", "false"):
        raise InputError("give true or false")
    return str(value).lower() == "true"


def text(value: Any) -> str:
    if isinstance(value, Mapping | list | tuple) or value == "":
        raise InputError("give one name")
    return str(value).lower() if isinstance(value, bool) else str(value)


def texts(value: Any) -> tuple[str, ...]:
    names = tuple(map(text, value if isinstance(value, list | tuple) else [value]))
    if len(set(names)) < len(names):
        raise InputError("give each name once")
    return names


def bounds(value: Any) -> tuple[float, float]:
    ends = [_number(end) for end in value] if isinstance(value, list | tuple) else []
    if len(ends) != 2 or not -math.inf < ends[0] < ends[1] < math.inf:
        raise InputError("give the least and the greatest score, such as [1, 5]")
    return ends[0], ends[1]
