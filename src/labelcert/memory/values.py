"""One value of a user's table or settings."""

from collections.abc import Iterable, Mapping
from datetime import datetime, time, timezone
from decimal import Decimal
from typing import Any

import numpy as np


def as_text(value: Any) -> str | None:
    """As the macro `_as_text` reads a value.

    >>> as_text(1.0), as_text(True), as_text(datetime(2026, 1, 31)), as_text(float("nan"))
    ('1', 'true', '2026-01-31', None)
    """
    value = _from_numpy(value)
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or (value != value) is not False:  # for pandas' NA, the comparison gives NA
        return None
    if isinstance(value, float | Decimal) and -1e18 < value < 1e18 and value == int(value):
        return str(int(value))
    if isinstance(value, datetime):
        moment = in_utc(value)
        return str(moment.date() if moment.time() == time() else moment)
    return str(value)


def as_json(value: Any) -> Any:
    """With lists for other collections, and text for the other values that JSON lacks.

    >>> as_json({np.int64(1): np.array(["2026-01-31"], "datetime64[ns]"), "b": {2.5}})
    {'1': ['2026-01-31'], 'b': [2.5]}
    """
    if isinstance(value, np.ndarray) and value.ndim:
        value = list(value)
    value = _from_numpy(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {as_text(key): as_json(each) for key, each in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(as_json, value), key=str)
    return list(map(as_json, value)) if isinstance(value, Iterable) else as_text(value)


def in_utc(moment: datetime) -> datetime:
    return moment.astimezone(timezone.utc).replace(tzinfo=None) if moment.tzinfo else moment


def _from_numpy(value: Any) -> Any:
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]")  # nanoseconds would become an integer
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value
