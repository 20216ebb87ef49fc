"""A frame's frozen items, and what is tallied and drawn from them: models/frames and models/sampling."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from labelcert.engine.ledgers import ClosedTier, FrameRecord, HandedOn
from labelcert.engine.records import CellTally, Cutoff, PoolItem, Quantile
from labelcert.engine.rules import Rules
from labelcert.memory.columns import Coded, combined, with_none
from labelcert.memory.predictions import ItemIds, MachineLabels
from labelcert.memory.tables import Records
from labelcert.stats import grid
from labelcert.stats.frame import TIE_PIECES, Bools, Floats, Ints

CellKey = tuple[str, int, str, int, int, int]


@dataclass(frozen=True, eq=False)
class FrameItems:
    """One frame's rows in `labelcert_ledger_frame_items`. Each item comes once."""

    labels: MachineLabels
    random_number: Ints
    segment: Coded[str]
    weight: Floats | None
    earlier_answers: Ints
    votes: Ints | None = None

    def quantiles(self, frame_id: int) -> list[Quantile]:
        size, whole = len(self.random_number), self.labels.fingerprint
        ranked = grid.pilot(self.labels.confidence, self.random_number)
        ranks = np.unique(grid.quantile_ranks(len(ranked)))
        pairs = zip(ranks.tolist(), ranked[ranks - 1].tolist(), strict=True)
        rows = [Quantile(frame_id, size, whole, len(ranked), *pair) for pair in pairs]
        return rows or [Quantile(frame_id, size, whole, None, None, None)]

    def left_over(self, rows: Sequence[HandedOn], ids: ItemIds) -> Ints:
        """The items that a closed tier hands on, as the macro `_left_over` finds them."""
        if rows[0].item_id is not None:
            return np.sort(ids.numbers(str(each.item_id) for each in rows))
        rules = {str(each.spelling): each.rule for each in Records(rows).records(ClosedTier)}
        return self.labels.item[~is_kept(self.labels, rules)]

    def is_held_back(self, threshold: float | None, sampled_below: int | None, tie_pieces: int | None) -> Bools:
        """The items that go to review under `scope: dataset`, whatever the threshold says."""
        confidence, number = self.labels.confidence, self.random_number
        is_tied = np.isnan(confidence) | (confidence == threshold)
        pieces = TIE_PIECES if tie_pieces is None else tie_pieces
        return np.asarray((number < (sampled_below or 0)) | (is_tied & (number % TIE_PIECES >= pieces)))


def is_kept(labels: MachineLabels, rules: Rules) -> Bools:
    least = np.array([rules.get(spelling) for spelling in labels.label.values], dtype=float)[labels.label.codes]
    return np.asarray((least == -np.inf) | (labels.confidence >= least))


@dataclass(frozen=True, eq=False)
class BandedFrame:
    """A frame whose cuts are chosen, so that each item has a cell."""

    record: FrameRecord
    items: FrameItems

    @cached_property
    def _cells(self) -> tuple[list[CellKey], Ints]:
        items, labels = self.items, self.items.labels
        band = grid.band_of(labels.confidence, np.array(json.loads(self.record.cuts), dtype=float))
        weight_class = grid.band_of(np.array([np.nan]) if items.weight is None else items.weight, grid.WEIGHT_CUTS)
        weight_class = np.broadcast_to(weight_class, len(band))
        subgroup = np.zeros_like(band) if items.votes is None else items.votes
        if self.record.ties:
            is_tied = np.isnan(labels.confidence) | np.isin(labels.confidence, json.loads(self.record.ties))
            subgroup = is_tied * (1 + items.random_number % TIE_PIECES)
        subgroups = np.unique(subgroup, return_inverse=True)[1] if subgroup.any() else subgroup
        first, cell = combined(
            labels.label.codes, band, items.segment.codes, weight_class, items.earlier_answers + 1, subgroups
        )
        label, segment = labels.label.take(first).array(), items.segment.take(first).array()
        columns = (label, band[first], segment, weight_class[first], items.earlier_answers[first], subgroup[first])
        return list(zip(*(column.tolist() for column in columns), strict=True)), cell

    def cell_keys(self, rows: Ints) -> list[CellKey]:
        """Each row's label, band, segment, weight class, earlier answers and subgroup."""
        keys, cell = self._cells
        return [keys[each] for each in cell[rows].tolist()]

    def tallies(self) -> list[CellTally]:
        (keys, cell), weight = self._cells, self.items.weight
        lowest, highest = np.full((2, len(keys)), np.nan)
        np.fmin.at(lowest, cell, self.items.labels.confidence)
        np.fmax.at(highest, cell, self.items.labels.confidence)
        weights = [None] * len(keys) if weight is None else np.bincount(cell, weight).tolist()
        columns = (np.bincount(cell).tolist(), weights, with_none(lowest), with_none(highest))
        return [
            CellTally._make((self.record.content_key, *key, *rest)) for key, *rest in zip(keys, *columns, strict=True)
        ]

    def rows_below(self, cutoffs: list[Cutoff]) -> Ints:
        keys, cell = self._cells
        own = {(each.spelling, each.band, *each[-4:]): each.cutoff for each in cutoffs}
        cutoff = np.array([own.get(key, own[None, key[1], None, None, None, None]) for key in keys])
        return np.flatnonzero(self.items.random_number < cutoff[cell])

    def pool(self, pool_key: str, rows: Ints, ids: ItemIds) -> list[PoolItem]:
        items = self.items
        rows = rows[np.argsort(items.random_number[rows])]
        columns = (
            ids.texts[items.labels.item[rows]].tolist(),
            with_none(items.labels.confidence[rows]),
            [None] * len(rows) if items.weight is None else items.weight[rows].tolist(),
            items.random_number[rows].tolist(),
        )
        return [
            PoolItem._make((pool_key, *key, *rest)) for key, *rest in zip(self.cell_keys(rows), *columns, strict=True)
        ]
