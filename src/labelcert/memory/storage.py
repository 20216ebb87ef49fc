"""A saved study: a NumPy archive that holds one JSON document and the arrays that it names."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from labelcert.engine.ledgers import Certificate, FrameRecord, FrozenAnswer, HandedOn, Look, Request
from labelcert.engine.records import Probability
from labelcert.errors import InputError
from labelcert.memory.build import Ledgers
from labelcert.memory.columns import Coded, Columns
from labelcert.memory.frame_items import FrameItems
from labelcert.memory.inputs import Answer, GoldLabel, InputTables
from labelcert.memory.predictions import ItemIds, MachineLabels, Origin, Predictions
from labelcert.memory.values import as_json, as_text
from labelcert.memory.versions import VersionAgreement
from labelcert.whole_file import replacing

FORMAT = 3

_INPUTS = {"human_labels": Answer, "probabilities": Probability, "gold": GoldLabel}
_LEDGERS = {
    "frames": FrameRecord,
    "answers": FrozenAnswer,
    "looks": Look,
    "requests": Request,
    "tiers": HandedOn,
    "history": Certificate,
    "versions": VersionAgreement,
}
_MOMENTS = ("labeled_at", "recorded_at")


class SavedStudy(NamedTuple):
    variables: Mapping[str, Any]
    library: str | None
    tables: InputTables
    ledgers: Ledgers


def save(study: SavedStudy, path: Path) -> None:
    """A save that is cut short leaves the earlier file."""
    _check_nothing_is_lost(study.ledgers, path)
    tables, ledgers, arrays, names = study.tables, study.ledgers, dict[str, Any](), dict[int, str]()

    def stored(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            name = names.setdefault(id(value), str(len(names)))  # a frame shares arrays with its predictions
            arrays[name] = value
            return {"array": name}
        return vars(value) if isinstance(value, Coded) else as_text(value)

    document = {
        "format": FORMAT,
        "variables": study.variables,
        "library": study.library,
        "item_ids": list(tables.predictions.ids.number_of),
        "predictions": [origin._asdict() | _fields(part) for origin, part in tables.predictions.parts.items()],
        "items": tables.items and as_json(tables.items.to_dict()),
        "frame_items": [
            vars(items) | {"frame_id": frame_id, "labels": _fields(items.labels)}
            for frame_id, items in ledgers.frame_items.items()
        ],
        **{name: [row._asdict() for row in getattr(tables, name)] for name in _INPUTS},
        **{name: [row._asdict() for row in getattr(ledgers, name)] for name in _LEDGERS},
    }
    arrays["study"] = np.frombuffer(json.dumps(document, default=stored).encode(), dtype=np.uint8)
    with replacing(path) as file:
        np.savez_compressed(file, **arrays)


def _check_nothing_is_lost(ledgers: Ledgers, path: Path) -> None:
    if zipfile.is_zipfile(path):
        saved = load(path).ledgers
        if not (set(saved.looks) <= set(ledgers.looks) and set(saved.answers) <= set(ledgers.answers)):
            raise InputError(
                f"{path} holds a study with answers or looks that this one lacks; go on with it by Study.open, or "
                "save this one under another name"
            )


def _fields(labels: MachineLabels) -> dict[str, Any]:
    return {"item": labels.item, "label": labels.label, "confidence": labels.confidence}


def load(path: Path) -> SavedStudy:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        document = json.loads(arrays["study"].tobytes())
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError):
        raise InputError(f"{path} is damaged or is no saved study; open a file that Study.save wrote") from None
    if document["format"] > FORMAT:
        raise InputError(
            f"{path} is in format {document['format']}, and this release reads format {FORMAT}; upgrade labelcert to "
            "the release that wrote it"
        )

    def array(entry: Any) -> Any:
        return entry and arrays[entry["array"]]

    def coded(entry: Any) -> Coded[str]:
        return Coded(entry["values"], array(entry["codes"]))

    def labels(entry: Any) -> MachineLabels:
        return MachineLabels(array(entry["item"]), coded(entry["label"]), array(entry["confidence"]))

    def frame_items(entry: Any) -> FrameItems:
        columns = {name: array(entry.get(name)) for name in ("random_number", "weight", "earlier_answers", "votes")}
        return FrameItems(labels(entry["labels"]), segment=coded(entry["segment"]), **columns)

    ids = ItemIds({text: number for number, text in enumerate(document["item_ids"])})
    parts = {Origin._make(entry[name] for name in Origin._fields): labels(entry) for entry in document["predictions"]}
    items = None if document["items"] is None else Columns("labelcert_items", document["items"])
    return SavedStudy(
        document["variables"],
        document["library"],
        InputTables(Predictions(ids, parts), items=items, **_records(document, _INPUTS)),
        Ledgers({e["frame_id"]: frame_items(e) for e in document["frame_items"]}, **_records(document, _LEDGERS)),
    )


def _records(document: Mapping[str, Any], kinds: Mapping[str, Any]) -> dict[str, Sequence[Any]]:
    """A field that a later format adds has a default, which keeps the old meaning."""
    return {
        name: [
            record(**row | {key: datetime.fromisoformat(row[key]) for key in _MOMENTS if row.get(key)})
            for row in document.get(name, ())
        ]
        for name, record in kinds.items()
    }
