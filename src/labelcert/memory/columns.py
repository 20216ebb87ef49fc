"""A user's table, read column by column as the macros in macros/inputs read it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import Any, Generic, TypeGuard, TypeVar

import narwhals.stable.v2 as nw
import numpy as np
from dateutil.parser import isoparse

from labelcert.engine.problems import problem
from labelcert.errors import InputError
from labelcert.memory.values import as_text, in_utc
from labelcert.responses import has_only_responses, read_responses
from labelcert.stats.frame import Floats, Ints

T = TypeVar("T")
H = TypeVar("H", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Coded(Generic[T]):
    """A column with few distinct values."""

    values: list[T]
    codes: Ints

    def take(self, rows: Any) -> "Coded[T]":
        return Coded(self.values, self.codes[rows])

    def map(self, change: Callable[[T], H]) -> "Coded[H]":
        changed = coded(list(map(change, self.values)))
        return changed.take(self.codes)

    def array(self) -> Any:
        return np.fromiter(self.values, dtype=object, count=len(self.values))[self.codes]


def coded(values: list[H]) -> Coded[H]:
    code: defaultdict[H, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(code.__getitem__, values), np.int64, len(values))
    return Coded(list(code), codes)


def combined(*codes: Ints) -> tuple[Ints, Ints]:
    """A row of each distinct combination of some codes from 0 up, and each row's combination."""
    key = np.zeros(len(codes[0]), dtype=np.int64)
    for column in codes:
        if most := int(column.max(initial=0)):
            key = key * (most + 1) + column
            if key.max() >= len(key):  # numbered afresh, so that the next product fits and `row` stays short
                key = np.unique(key, return_inverse=True)[1]
    row = np.full(key.max(initial=-1) + 1, -1)
    row[key] = np.arange(len(key))
    return row[row >= 0], (np.cumsum(row >= 0) - 1)[key]


def with_none(numbers: Floats) -> list[Any]:
    """None in place of NaN."""
    return list(np.where(np.isnan(numbers), np.array(None), numbers).tolist())


class Columns:
    """`table` is a data frame, a list of dicts or a dict of lists. `name` is its var, for messages."""

    def __init__(self, name: str, table: Any) -> None:
        self.name, self.library = name, None
        columns: Mapping[Any, Any]
        if isinstance(table, Mapping) and all(map(_is_column, table.values())):
            columns = {column: list(values) for column, values in table.items()}
        elif isinstance(table, list | tuple) and all(isinstance(row, Mapping) for row in table):
            columns = {column: [row.get(column) for row in table] for column in {k: 0 for row in table for k in row}}
        elif isinstance(frame := self._frame(table), nw.DataFrame):
            self.library = str(frame.implementation)
            columns = {series.name: series for series in frame.clone().iter_columns()}
        else:
            raise InputError(
                f"{name} is a {type(table).__name__}; give a pandas, Polars or Arrow table, or a list of dicts. "
                "Read a file, or collect a lazy frame, first"
            )
        for column, times in Counter(str(column).lower() for column in columns).items():
            if times > 1:
                raise InputError(f"{name} has {times} columns that read as '{column}', since case is ignored; keep one")
        self._columns = {str(column).lower(): values for column, values in columns.items()}
        self.size, *other_sizes = set(map(len, columns.values())) or {0}
        if other_sizes:
            raise InputError(f"the columns of {name} differ in length; give each a value for every row")

    def _frame(self, table: Any) -> Any:
        try:
            return nw.from_native(table, eager_only=True, pass_through=True)
        except nw.exceptions.DuplicateError as error:
            raise InputError(f"{self.name} repeats a column; keep one. {' '.join(str(error).split())}") from None

    def __contains__(self, column: str) -> bool:
        return column.lower() in self._columns

    def requiring(self, columns: Collection[str]) -> "Columns":
        """An empty list has no columns to lack."""
        for column in columns if self._columns else ():
            if column not in self:
                name = "missing is_blind" if column == "is_blind" else "missing column"
                raise problem(name, table=self.name, column=column, columns=", ".join(self._columns), hint="add it")
        return self

    def with_default(self, column: str, value: str) -> "Columns":
        self._columns.setdefault(column, [value] * self.size)
        return self

    def with_words(self, column: str, meanings: Mapping[str, str]) -> "Columns":
        """A copy in which each of some lower-case words in a column is replaced."""
        changed = copy(self)
        if meanings and column in self:
            texts = [text and meanings.get(text.strip().lower(), text) for text in self.texts(column)]
            changed._columns = self._columns | {column: texts}
        return changed

    def with_responses_read(self) -> "Columns":
        """A copy with the label and the confidence of each `response`, if there are no labels."""
        changed = copy(self)
        if has_only_responses(self._columns):
            found = list(read_responses(self.values("response")))
            labels, confidences = ([pair[side] for pair in found] for side in (0, 1))
            changed._columns = {"confidence": confidences} | self._columns | {"label": labels}
        return changed

    def to_dict(self) -> dict[str, list[Any]]:
        return {column: self.values(column) for column in self._columns}

    def followed_by(self, more: "Columns") -> "Columns":
        names = self._columns | more._columns
        return Columns(self.name, {column: self.values(column) + more.values(column) for column in names})

    def values(self, column: str) -> list[Any]:
        """None for a missing value, and all through a missing column."""
        found = self._columns.get(column.lower()) if column in self else [None] * self.size
        if isinstance(found, list):
            return found
        assert found is not None
        values: list[Any] = found.to_list()
        for row in np.flatnonzero(found.is_null().to_numpy()).tolist():
            values[row] = None
        return values

    def texts(self, column: str) -> list[Any]:
        values = self.values(column)
        if _is_text(self._columns.get(column.lower())):
            return values
        kinds = set(map(type, values))
        if column == "item_id" and any(issubclass(kind, float) for kind in kinds):
            for value in (value for value in values if isinstance(value, float) and abs(value) > 2**53):
                raise InputError(f"{self.name} has the id {value}, which a float has rounded; read the ids as text")
        return values if kinds <= {str, type(None)} else list(map(str if kinds == {int} else as_text, values))

    def coded(self, column: str, missing: str | None = None) -> Coded[Any]:
        """As text, with `missing` for None."""
        if column not in self:
            return Coded([missing], np.zeros(self.size, dtype=np.int64))
        series = self._columns[column.lower()]
        if _is_text(series):  # coded by its own library, with no Python object for each row
            values = series.unique(maintain_order=True).to_list()
            codes = series.replace_strict(values, range(len(values)), return_dtype=nw.Int64)
            return Coded(values, codes.to_numpy())
        return coded(self.texts(column)).map(lambda text: missing if text is None else text)

    def numbers(self, column: str) -> Floats:
        """NaN for a missing value and for minus infinity, as `_as_number` gives NULL."""
        series = self._columns.get(column.lower())
        if isinstance(series, nw.Series) and series.dtype.is_numeric():
            numbers = series.cast(nw.Float64).to_numpy()
        else:
            numbers = np.array(list(self._parsed(column, float, "double")), dtype=float)
        return np.where(np.abs(numbers) <= 1e300, numbers, np.where(numbers == np.inf, 1e300, np.nan))

    def moments(self, column: str) -> list[datetime | None]:
        return list(self._parsed(column, lambda text: in_utc(isoparse(text)), "timestamp"))

    def _parsed(self, column: str, parse: Callable[[str], T], kind: str) -> Iterable[T | None]:
        for row, value in enumerate(self.texts(column)):
            text = value and value.strip()
            try:
                yield parse(text) if text else None
            except ValueError:
                details = {"table": self.name, "column": column, "item_id": self.texts("item_id")[row], "stated": text}
                raise problem(f"not a {kind}", **details) from None


def _is_column(values: Any) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, str)


def _is_text(series: Any) -> TypeGuard[nw.Series[Any]]:
    """Whether every row is a string. Narwhals judges a pandas column of objects by its first rows alone."""
    return (
        isinstance(series, nw.Series)
        and series.dtype == nw.String
        and str(getattr(series.to_native(), "dtype", "")) != "object"
        and not series.null_count()
    )
