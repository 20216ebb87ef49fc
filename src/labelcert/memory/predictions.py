"""The predictions as arrays, with their tallies: `labelcert_stg_predictions` and `labelcert_int_slices`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from labelcert.engine.keys import period_order, random_numbers
from labelcert.engine.periods import WHOLE
from labelcert.engine.problems import problem
from labelcert.engine.records import Slice
from labelcert.memory.columns import Coded, Columns, coded, combined
from labelcert.stats.frame import Bools, Floats, Ints

NO_ITEM = -1


@dataclass(frozen=True, eq=False)
class ItemIds:
    """A number for each id that the predictions have ever held. Arrays hold these numbers."""

    number_of: dict[str, int] = field(default_factory=dict)

    @cached_property
    def texts(self) -> Any:
        return np.fromiter(self.number_of, dtype=object, count=len(self.number_of))

    def including(self, ids: list[str]) -> tuple["ItemIds", Ints]:
        number_of = defaultdict(count(len(self.number_of)).__next__, self.number_of)
        numbers = np.fromiter(map(number_of.__getitem__, ids), np.int64, len(ids))
        return ItemIds(number_of), numbers

    def numbers(self, ids: Iterable[str]) -> Ints:
        return np.array([self.number_of.get(each, NO_ITEM) for each in ids], dtype=np.int64)


class Origin(NamedTuple):
    task: str
    period: str
    source: str
    model_version: str
    prompt_version: str

    @classmethod
    def of(cls, record: Any) -> "Origin":
        return cls._make(getattr(record, name) for name in cls._fields)


@dataclass(frozen=True, eq=False)
class MachineLabels:
    """The rows of one origin, sorted by item. An item may repeat."""

    item: Ints
    label: Coded[str]
    confidence: Floats

    def take(self, rows: Any) -> "MachineLabels":
        return MachineLabels(self.item[rows], self.label.take(rows), self.confidence[rows])

    @classmethod
    def joined(cls, parts: Sequence["MachineLabels"]) -> "MachineLabels":
        """The rows of one item keep the order of the parts."""
        first = np.cumsum([0, *(len(part.label.values) for part in parts)])
        codes = np.concatenate([part.label.codes + start for part, start in zip(parts, first, strict=False)])
        label = coded([value for part in parts for value in part.label.values]).take(codes)
        rows = cls(np.concatenate([part.item for part in parts]), label, np.concatenate([p.confidence for p in parts]))
        return rows.take(np.argsort(rows.item, kind="stable"))

    def differs_in_confidence(self, other: "MachineLabels", *, is_rounded: bool = False) -> Bools:
        """Row by row. Two missing confidences are the same. `is_rounded` allows for a cast to float32."""
        rtol, atol = (1e-6, 1e-37) if is_rounded else (0, 0)
        return ~np.isclose(other.confidence, self.confidence, rtol, atol, equal_nan=True)

    def rows_of(self, items: Ints) -> Ints:
        """Each item's first row, or NO_ITEM."""
        rows = np.searchsorted(self.item, items).clip(max=len(self.item) - 1)
        return np.asarray(np.where(self.item[rows] == items, rows, NO_ITEM))

    @cached_property
    def fingerprints(self) -> Ints:
        """By label code, a sum of 31-bit hashes that changes when a row does. Saved studies hold it."""
        mixed = random_numbers("", self.label.values).view(np.uint64)[self.label.codes]
        for column in (self.item, np.where(np.isnan(self.confidence), np.inf, self.confidence)):
            mixed = (mixed ^ column.view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio
            mixed ^= mixed >> np.uint64(32)
        sums = np.zeros(len(self.label.values), dtype=np.int64)
        np.add.at(sums, self.label.codes, (mixed & np.uint64(2**31 - 1)).view(np.int64))
        return sums

    @property
    def fingerprint(self) -> int:
        return int(self.fingerprints.sum())


@dataclass(frozen=True, eq=False)
class Predictions:
    ids: ItemIds = field(default_factory=ItemIds)
    parts: dict[Origin, MachineLabels] = field(default_factory=dict)
    _tallied: dict[MachineLabels, list[Slice]] = field(default_factory=dict)
    """Shared with the predictions that are made from these, so that new rows leave the other parts' tallies alone."""

    def with_rows(self, table: Columns) -> "Predictions":
        table.requiring(("item_id", "source", "label"))
        confidence, label, texts = table.numbers("confidence"), table.coded("label", ""), table.texts("item_id")
        ids, item = self.ids.including(texts)
        if None in ids.number_of:
            labels = zip(texts, label.array(), strict=True)
            raise problem("prediction without id", label=min(label for text, label in labels if text is None))
        missing = (None if "task" in table else "default", WHOLE, None, "", "")
        origins = [table.coded(name, value) for name, value in zip(Origin._fields, missing, strict=True)]
        first, part = combined(*(each.codes for each in origins))
        every_row, parts = MachineLabels(item, label, confidence), dict(self.parts)
        for row, rows in zip(first, _split(np.lexsort((item, part)), part), strict=True):
            origin, new = Origin._make(each.values[each.codes[row]] for each in origins), every_row.take(rows)
            parts[origin] = MachineLabels.joined([parts[origin], new]) if origin in parts else new
        kept = {part: self._tallied[part] for part in parts.values() if part in self._tallied}
        return Predictions(ids, parts, kept)

    def versions(self, origin: Origin) -> list[MachineLabels]:
        """The labels of every version of the origin's task, period and source."""
        return self._versions[origin[:3]]

    @cached_property
    def _versions(self) -> defaultdict[Any, list[MachineLabels]]:
        found = defaultdict(list)
        for origin, part in self.parts.items():
            found[origin[:3]].append(part)
        return found

    def lacking(self, item_ids: Iterable[str]) -> list[str]:
        """Those of the ids that no prediction has ever had, sorted."""
        return sorted({str(each) for each in item_ids if each not in self.ids.number_of})

    def from_period(self, first: str | None) -> "Predictions":
        """Without the periods that are closed."""
        start = period_order(first or "")
        return self.of_periods({o.period for o in self.parts if o.period == WHOLE or period_order(o.period) >= start})

    def of_periods(self, periods: set[str]) -> "Predictions":
        return replace(self, parts={origin: part for origin, part in self.parts.items() if origin.period in periods})

    @cached_property
    def slices(self) -> list[Slice]:
        for origin, part in self.parts.items():
            if part not in self._tallied:
                self._tallied[part] = self._tally(origin, part)
        return [each for part in self.parts.values() for each in self._tallied[part]]

    def _tally(self, origin: Origin, part: MachineLabels) -> list[Slice]:
        codes, slices = part.label.codes, []
        for rows in _split(np.argsort(codes, kind="stable"), codes):
            ids, code = self.ids.texts[part.item[rows]], codes[rows[0]]
            label, fingerprint = part.label.values[code], int(part.fingerprints[code])
            slices.append(Slice(*origin, label, len(rows), len(rows), ids.min(), fingerprint))
        return slices


def _split(rows: Ints, codes: Ints) -> list[Ints]:
    """Rows that are sorted by their codes, as one array for each code."""
    return np.split(rows, np.flatnonzero(np.diff(codes[rows])) + 1) if len(rows) else []
