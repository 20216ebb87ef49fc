"""A frame's cells, from the rows that SQL tallied."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from labelcert.engine.grouping import by
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.records import AnsweredCell, CellTally, PoolItem
from labelcert.engine.session import Session, Table
from labelcert.engine.spellings import Vocabulary
from labelcert.engine.votes import decoded_votes, has_rivals
from labelcert.errors import PARTIAL_BUILD, InputError
from labelcert.stats.frame import NO_LABEL, Cells, Floats, Ints
from labelcert.stats.union import joined_cells, recoding
from labelcert.vocabulary import label_key

MAX_CELLS = 2_000_000

CELL_COLUMNS = ("label", "band", "segment", "weight_class", "earlier_class", "subgroup")

CellKey = tuple[int, ...]
InCell = CellTally | PoolItem | AnsweredCell


class PartHeader(NamedTuple):
    """What it takes to find a part's cells."""

    frame_id: int
    task: str
    period: str
    reading: str
    content_key: str
    cuts: str
    item_count: int
    loads_before: int
    aliases: str | None
    attributes: str
    vote_labels: str | None
    learned: str | None
    drawn_from: int | None


@dataclass(frozen=True, eq=False)
class Frame:
    """The cells of one or more parts, with what it takes to go between their codes and the text that SQL holds."""

    headers: tuple[PartHeader, ...]
    cells: Cells
    label_keys: tuple[str, ...]
    code_of_spelling: dict[str, int]

    def label_of(self, spelling: str) -> str | None:
        code = self.code_of_spelling[spelling]
        return None if code == NO_LABEL else self.cells.labels[code]


@dataclass(frozen=True, eq=False)
class FramePart(Frame):
    """A frame of one part, which is what SQL tallies and fetches from."""

    code_of_segment: dict[str, int]
    cell_of_key: dict[CellKey, int]

    @property
    def header(self) -> PartHeader:
        return self.headers[0]

    def cells_of(self, records: Sequence[InCell]) -> Ints:
        keys = (_key(record, self.code_of_spelling, self.code_of_segment) for record in records)
        return np.array([self.cell_of_key[key] for key in keys], dtype=np.int64)


def joined(session: Session, parts: Sequence[FramePart]) -> Frame:
    """The frame of these parts, with their cells in turn."""

    def join() -> Frame:
        cells = joined_cells([part.cells for part in parts], label_key)
        keys, spellings = dict[int, str](), dict[str, int]()
        for part in parts:
            code = recoding(part.cells.labels, cells.labels, label_key).tolist()
            keys |= zip(code, part.label_keys, strict=False)
            spellings |= {spelling: code[own] for spelling, own in part.code_of_spelling.items()}
        return Frame(tuple(part.header for part in parts), cells, tuple(keys[code] for code in sorted(keys)), spellings)

    return parts[0] if len(parts) == 1 else session.cache.get(("joined", *parts), join)


def planned_parts(
    session: Session, tests: list[PlannedTest], frames: Table, cells: Table, vocabulary: Vocabulary
) -> dict[int, FramePart]:
    """The planned parts that are frozen, by id."""
    planned = {part for test in tests for part in (*test.frame_ids, *test.window_parts)}
    headers = (header for header in frames.records(PartHeader) if header.frame_id in planned)
    return load_parts(session, headers, cells, vocabulary)


def load_parts(
    session: Session, headers: Iterable[PartHeader], cells: Table, vocabulary: Vocabulary
) -> dict[int, FramePart]:
    keys = {header: ("frame", header, vocabulary.cache_key) for header in headers}
    unread = {header.content_key for header, key in keys.items() if key not in session.cache}
    tallies = cells.where(content_key=unread).records(CellTally)
    if len(tallies) > MAX_CELLS:
        raise InputError(
            f"the frames have over {MAX_CELLS:,} combinations of period, label, segment, weight and confidence band; "
            "set `since` to a later period, or use fewer segments"
        )
    tallied = by(tallies, "content_key")
    return {
        header.frame_id: session.cache.get(key, partial(_part, header, tallied[header.content_key], vocabulary))
        for header, key in keys.items()
    }


def _part(header: PartHeader, tallies: list[CellTally], vocabulary: Vocabulary) -> FramePart:
    if not tallies:
        raise InputError(PARTIAL_BUILD)
    if sum(each.item_count for each in tallies) != header.item_count:
        raise InputError(
            f"labelcert_ledger_frame_items does not hold the {header.item_count:,} items of frame "
            f"{header.frame_id}; restore all the ledgers from one backup, and build with --full-refresh"
        )
    spellings = sorted({each.label for each in tallies}, reverse=True)
    task = vocabulary.task(header.task).for_frame(header.aliases)
    key_of = {spelling: task.machine_key(spelling) for spelling in spellings}
    of_rivals = json.loads(header.vote_labels or "[]") * has_rivals(header.attributes)
    said = {name: task.machine_key(name) for name in of_rivals} | key_of
    shown = {key: vocabulary.shown(header.task, spelling) for spelling, key in said.items() if key}
    keys = tuple(sorted(shown))
    code_of_key = {key: code for code, key in enumerate(keys)}
    labels = {spelling: code_of_key.get(key or "", NO_LABEL) for spelling, key in key_of.items()}
    segments = {name: code for code, name in enumerate(sorted({each.segment for each in tallies}))}
    cell_keys = [_key(each, labels, segments) for each in tallies]
    cell_of_key = {key: cell for cell, key in enumerate(sorted(set(cell_keys)))}
    cell = np.array([cell_of_key[key] for key in cell_keys])

    def column(name: str) -> Floats:
        return np.array([getattr(each, name) for each in tallies], dtype=float)

    lowest, highest = np.full((2, len(cell_of_key)), np.nan)
    np.fmin.at(lowest, cell, column("lowest"))
    np.fmax.at(highest, cell, column("highest"))
    items = np.bincount(cell, column("item_count"))
    weight = items.astype(float)
    if tallies[0].weight is not None:  # rounded, since the last bits of a sum depend on the order of its rows
        weight = np.array([float(f"{total:.9g}") for total in np.bincount(cell, column("weight"))])
    label, band, segment, weight_class, earlier_answers, subgroup = np.array(list(cell_of_key), dtype=np.int64).T
    cells = Cells(
        labels=tuple(shown[key] for key in keys),
        segments=tuple(segments),
        cuts=np.array(json.loads(header.cuts), dtype=float),
        label=label,
        band=band,
        segment=segment,
        weight_class=weight_class,
        earlier_answers=earlier_answers,
        items=items.astype(np.int64),
        weight=weight,
        lowest=lowest,
        highest=highest,
        subgroup=subgroup,
        votes=decoded_votes(
            header.attributes,
            header.vote_labels,
            subgroup,
            label,
            lambda name: code_of_key.get(task.machine_key(name) or ""),
        ),
        drawn_from=header.drawn_from or 0,
        learned=header.learned,
    )
    return FramePart((header,), cells, keys, labels, segments, cell_of_key)


def _key(record: InCell, labels: dict[str, int], segments: dict[str, int]) -> CellKey:
    label, segment = labels[record.label], segments[record.segment]
    return label, record.band, segment, record.weight_class, record.earlier_class, record.subgroup
