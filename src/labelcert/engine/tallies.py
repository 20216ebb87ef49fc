"""A frame's cells, from the rows that SQL tallied."""

import json
from dataclasses import dataclass

import numpy as np

from labelcert.engine.rows import grouped
from labelcert.engine.spellings import Vocabulary
from labelcert.errors import PARTIAL_BUILD, InputError
from labelcert.frame import NO_LABEL, Cells, Ints
from labelcert.outcome import Row

MAX_CELLS = 2_000_000

CellKey = tuple[int, int, int, int, int]


@dataclass(frozen=True, eq=False)
class Frame:
    """Cells, with what it takes to go between their codes and the text that SQL holds."""

    record: Row
    cells: Cells
    label_keys: tuple[str, ...]
    code_of_spelling: dict[str, int]
    code_of_segment: dict[str, int]
    cell_of_key: dict[CellKey, int]

    def cells_of(self, rows: list[Row]) -> Ints:
        keys = (_key(row, self.code_of_spelling, self.code_of_segment) for row in rows)
        return np.array([self.cell_of_key[key] for key in keys], dtype=np.int64)

    def label_of(self, spelling: str) -> str | None:
        code = self.code_of_spelling[spelling]
        return None if code == NO_LABEL else self.cells.labels[code]


def load_frames(plan: list[Row], records: list[Row], cell_rows: list[Row], vocabulary: Vocabulary) -> dict[int, Frame]:
    """The planned frames that are frozen, by id."""
    planned, tallied = {row["frame_id"] for row in plan}, grouped(cell_rows, "content_key")
    current = [record for record in records if record["frame_id"] in planned]
    if sum(len(tallied[record["content_key"]]) for record in current) > MAX_CELLS:
        raise InputError(
            f"the frames have over {MAX_CELLS:,} combinations of period, label, segment, weight and confidence band; "
            "set `since` to a later period, or use fewer segments"
        )
    return {record["frame_id"]: _frame(record, tallied[record["content_key"]], vocabulary) for record in current}


def _frame(record: Row, rows: list[Row], vocabulary: Vocabulary) -> Frame:
    if not rows:
        raise InputError(PARTIAL_BUILD)
    if sum(row["item_count"] for row in rows) != record["item_count"]:
        raise InputError(
            f"labelcert_ledger_frame_items does not hold the {record['item_count']:,} items of frame "
            f"{record['frame_id']}; restore all the ledgers from one backup, and build with --full-refresh"
        )
    task, spellings = record["task"], sorted({row["label"] for row in rows}, reverse=True)
    key_of = {spelling: vocabulary.key(task, spelling) for spelling in spellings}
    shown = {key: vocabulary.shown(task, spelling) for spelling, key in key_of.items() if key}
    keys = tuple(sorted(shown))
    code_of_key = {key: code for code, key in enumerate(keys)}
    labels = {spelling: code_of_key.get(key or "", NO_LABEL) for spelling, key in key_of.items()}
    segments = {name: code for code, name in enumerate(sorted({row["segment"] for row in rows}))}
    distinct, cell = np.unique([_key(row, labels, segments) for row in rows], axis=0, return_inverse=True)
    cell = cell.ravel()

    def column(name: str) -> np.ndarray:
        return np.array([row[name] for row in rows], dtype=float)

    lowest, highest = np.full((2, len(distinct)), np.nan)
    np.fmin.at(lowest, cell, column("lowest"))
    np.fmax.at(highest, cell, column("highest"))
    items = np.bincount(cell, column("item_count"))
    weight = items.astype(float)
    if rows[0]["weight"] is not None:  # rounded, since the last bits of a sum depend on the order of its rows
        weight = np.array([float(f"{total:.9g}") for total in np.bincount(cell, column("weight"))])
    label, band, segment, weight_class, earlier_answers = distinct.T
    cells = Cells(
        labels=tuple(shown[key] for key in keys),
        segments=tuple(segments),
        cuts=np.array(json.loads(record["cuts"]), dtype=float),
        label=label,
        band=band,
        segment=segment,
        weight_class=weight_class,
        earlier_answers=earlier_answers,
        items=items.astype(np.int64),
        weight=weight,
        lowest=lowest,
        highest=highest,
    )
    return Frame(record, cells, keys, labels, segments, {tuple(key): n for n, key in enumerate(distinct.tolist())})


def _key(row: Row, labels: dict[str, int], segments: dict[str, int]) -> CellKey:
    return labels[row["label"]], row["band"], segments[row["segment"]], row["weight_class"], row["earlier_class"]
