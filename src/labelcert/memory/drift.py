"""How the predictions differ from the frames, and how their versions overlap: `labelcert_cache_drift`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from labelcert.engine.frozen import OVERLAP
from labelcert.engine.ledgers import FrameRecord
from labelcert.engine.records import Drift
from labelcert.engine.session import Cache
from labelcert.memory.answers import Spellings
from labelcert.memory.frame_items import FrameItems
from labelcert.memory.freezing import distinct_labels
from labelcert.memory.predictions import NO_ITEM, MachineLabels, Origin, Predictions


def drifts(
    predictions: Predictions,
    frames: Sequence[FrameRecord],
    items: Mapping[int, FrameItems],
    spellings: Spellings,
    cache: Cache,
) -> Iterator[Drift]:
    parts: dict[int, list[FrameRecord]] = {}
    for frame in frames:
        parts.setdefault(frame.first_part or frame.frame_id, []).append(frame)

    def compare(own: list[FrameRecord], origin: Origin) -> Drift:
        frozen = MachineLabels.joined([items[part.frame_id].labels for part in own])
        live, versions = distinct_labels(predictions, origin, spellings), predictions.versions(origin)
        rows = live.rows_of(frozen.item)
        before, now, gone = frozen.take(rows != NO_ITEM), live.take(rows[rows != NO_ITEM]), frozen.item[rows == NO_ITEM]
        differs = before.differs_in_confidence(now, is_rounded=True) | (before.label.array() != now.label.array())
        changed, fingerprint = predictions.ids.texts[before.item[differs]], predictions.parts[origin].fingerprint
        return Drift(
            own[0].content_key,
            len(own),
            fingerprint,
            sum(each.fingerprint for each in versions) - fingerprint,
            items_changed=len(changed),
            items_relabelled=int(np.isin(gone, np.concatenate([each.item for each in versions])).sum()),
            items_outside=len(live.item) - len(now.item),
            items_removed=len(gone),
            changed_item=min(changed, default=None),
        )

    for own in parts.values():
        live = predictions.parts.get(origin := Origin.of(own[0]))
        if live and live.fingerprint != sum(part.fingerprint for part in own):
            yield cache.get(("drift", *own, *predictions.versions(origin)), partial(compare, own, origin))
    for versions in {tuple(predictions.versions(origin)) for origin in predictions.parts}:
        if len(versions) > 1:
            yield cache.get(("overlap", *versions), partial(_overlap, versions, predictions))


def _overlap(versions: Sequence[MachineLabels], predictions: Predictions) -> Drift:
    items, counts = np.unique(np.concatenate([np.unique(each.item) for each in versions]), return_counts=True)
    twice, (least, *others) = predictions.ids.texts[items[counts > 1]], sorted(each.fingerprint for each in versions)
    return Drift(OVERLAP, 0, least, sum(others), items_relabelled=len(twice), changed_item=min(twice, default=None))
