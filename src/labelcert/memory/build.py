"""One build in memory. It runs the engine's stages in the order of the dbt DAG."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from labelcert.engine.cutoffs import plan_cutoffs
from labelcert.engine.decide import decide
from labelcert.engine.freezing import frame_records
from labelcert.engine.grouping import by
from labelcert.engine.input_reader import InputReader
from labelcert.engine.ledgers import Certificate, FrameRecord, FrozenAnswer, HandedOn, Look, Request
from labelcert.engine.plan import plan_tests
from labelcert.engine.records import CellTally, FrameItem, PoolItem
from labelcert.engine.session import Cache, Session, Table
from labelcert.engine.settings import Settings
from labelcert.engine.spellings import spellings
from labelcert.memory.answered_cells import answered_cells
from labelcert.memory.answers import human_labels, new_answers, ranked_answers
from labelcert.memory.drift import drifts
from labelcert.memory.frame_items import BandedFrame, FrameItems
from labelcert.memory.freezing import Freezer, items_table
from labelcert.memory.inputs import InputTables, tally_answers
from labelcert.memory.predictions import NO_ITEM
from labelcert.memory.tables import Lookup, Records
from labelcert.memory.versions import VersionAgreement, version_agreements


@dataclass(frozen=True, eq=False)
class Ledgers:
    frame_items: Mapping[int, FrameItems] = field(default_factory=dict)
    frames: Sequence[FrameRecord] = ()
    answers: Sequence[FrozenAnswer] = ()
    looks: Sequence[Look] = ()
    requests: Sequence[Request] = ()
    tiers: Sequence[HandedOn] = ()
    history: Sequence[Certificate] = ()
    versions: Sequence[VersionAgreement] = ()
    """As they stood before the last build at which a version went."""


class Build:
    """It changes nothing that it is given, so a build that fails leaves the last one standing.

    `ledgers` ends up with this build's rows added, and `models` has its working tables by name.
    """

    def __init__(
        self,
        settings: Settings,
        tables: InputTables,
        ledgers: Ledgers | None = None,
        cache: Cache | None = None,
        warn: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.given, self.tables = tables, tables.staged(settings.closed_before)
        self.session, self.ledgers = Session(settings, warn, cache=Cache(cache)), ledgers or Ledgers()
        self.models: dict[str, Table] = {"stg_probabilities": Records(self.tables.probabilities)}
        self._plan()
        self._read_answers()
        self._freeze()
        self._draw()
        self._decide()

    def again(self, settings: Settings | None = None, tables: InputTables | None = None) -> "Build":
        """The next build, with other settings or tables or with the same."""
        session = self.session
        build = Build(settings or session.settings, tables or self.given, self.ledgers, session.cache, session.warn)
        if self.tables.predictions.parts.keys() - build.tables.predictions.parts.keys():
            build.ledgers = replace(build.ledgers, versions=self.versions())
        return build

    def versions(self) -> list[VersionAgreement]:
        return [*version_agreements(self.tables.predictions, self.human_labels, self.spellings, self.ledgers.versions)]

    def settled(self) -> "Build":
        """A build that closes a tier is followed by one that starts the next."""
        return self.again().settled() if self.decisions.handed_on else self

    def _plan(self) -> None:
        tables, last = self.tables, self.ledgers
        slices, tallies = Records(tables.predictions.slices), Records(tally_answers(tables.human_labels))
        accepted: list[Table] = [self.models["stg_probabilities"], Records(last.answers)]
        vocabulary = spellings(self.session, slices=slices, answer_tallies=tallies, accepted=accepted)
        self.spellings = {(each.task, each.spelling): each for each in vocabulary}
        self.tests = plan_tests(
            self.session,
            slices=slices,
            live_answers=Records(tables.human_labels),
            answer_tallies=tallies,
            vocabulary=Records(vocabulary),
            drift=Records(
                [*drifts(tables.predictions, last.frames, last.frame_items, self.spellings, self.session.cache)]
            ),
            frame_items=Lookup(self.frames_holding),
            **{name: Records(rows) for name, rows in vars(last).items() if name not in ("frame_items", "versions")},
        )
        self.models |= {"int_vocabulary": Records(vocabulary), "int_plan": Records(self.tests)}
        if columns := self.session.settings.queue_columns:
            items_table(tables, list(columns))

    def frames_holding(self, item_ids: Collection[str]) -> list[FrameItem]:
        ids = self.tables.predictions.ids
        items = ids.numbers(item_ids)
        return [
            FrameItem(frame_id, item_id)
            for frame_id, frame in self.ledgers.frame_items.items()
            for item_id in ids.texts[items[frame.labels.rows_of(items) != NO_ITEM]]
        ]

    def _read_answers(self) -> None:
        live, context = self.tables.human_labels, (self.tests, self.spellings)
        frozen = [*self.ledgers.answers, *new_answers(live, self.ledgers.answers, *context)]
        left_out = self.session.settings.leave_out_annotators
        self.ranked = ranked_answers(frozen, self.tables, *context, left_out)
        self.human_labels = human_labels(self.ranked, live, *context, left_out)
        self.ledgers = replace(self.ledgers, answers=frozen)
        self.models |= {"int_answers": Records(self.ranked), "int_human_labels": Records(self.human_labels)}

    def _freeze(self) -> None:
        last, left_out = self.ledgers, self.session.settings.leave_out_annotators
        freezer = Freezer(self.tables, self.ranked, self.spellings, left_out, last.frame_items, last.frames)
        new, closed = {}, by(last.tiers, "test_key")
        planned = {part.frame_id: (test, part) for test in self.tests for part in test.parts}
        for frame_id, (test, part) in planned.items():
            if part.is_new and (items := freezer.freeze(test, part, closed[test.parent_key])):
                new[frame_id] = items
        quantiles = Records([row for frame_id, items in new.items() for row in items.quantiles(frame_id)])
        records = frame_records(
            self.session, plan=self.models["int_plan"], quantiles=quantiles, frames=Records(last.frames)
        )
        self.ledgers = replace(last, frame_items={**last.frame_items, **new}, frames=[*last.frames, *records])
        frozen = self.ledgers.frame_items
        self.frames: dict[int, BandedFrame] = {
            each.frame_id: self.session.cache.get(("banded", each), partial(BandedFrame, each, frozen[each.frame_id]))
            for each in self.ledgers.frames
            if each.frame_id in planned
        }

    def _draw(self) -> None:
        frames, ids, ranked = self.frames, self.tables.predictions.ids, self.ranked
        whole = {frame.record.content_key: frame for frame in frames.values()}

        def cells(content_keys: Collection[str]) -> list[CellTally]:
            return [tally for key in content_keys for tally in whole[key].tallies()]

        def pool(key: str) -> list[PoolItem]:
            if key in whole:  # an external sample's
                rows = whole[key].items.labels.rows_of(ids.numbers({each.item_id for each in ranked}))
                return whole[key].pool(key, np.unique(rows[rows != NO_ITEM]), ids)
            frame = frames[cutoffs[key][0].frame_id]
            return frame.pool(key, frame.rows_below(cutoffs[key]), ids)

        answered = answered_cells(
            self.tests, frames, self.tables, self.human_labels, self.ledgers.requests, self.spellings
        )
        self.models |= {
            "ledger_frames": Records(self.ledgers.frames),
            "cache_cells": Lookup(cells),
            "cache_pool": Lookup(lambda keys: [item for key in keys for item in pool(key)]),
            "int_answered_cells": Records(answered),
        }
        cutoffs = by(plan_cutoffs(self.session, **frame_tables(self.models)), "pool_key")

    def _decide(self) -> None:
        last, models = self.ledgers, self.models
        reader = reader_of(self.session, models | {"ledger_requests": Records(last.requests)})
        self.decisions = decisions = decide(
            self.session, reader, looks=Records(last.looks), tiers=Records(last.tiers), history=Records(last.history)
        )
        self.ledgers = replace(
            last,
            looks=[*last.looks, *decisions.looks],
            requests=[*last.requests, *decisions.requests],
            tiers=[*last.tiers, *decisions.handed_on],
            history=list(dict.fromkeys([*last.history, *decisions.certificates])),
        )
        models["ledger_requests"] = Records(self.ledgers.requests)


def frame_tables(models: Mapping[str, Table]) -> dict[str, Table]:
    """The working tables that describe the frames, by the engine's names for them."""
    names = {"plan": "int_plan", "vocabulary": "int_vocabulary", "frames": "ledger_frames", "cells": "cache_cells"}
    return {argument: models[name] for argument, name in names.items()}


def reader_of(session: Session, models: Mapping[str, Table]) -> InputReader:
    return InputReader(
        session,
        **frame_tables(models),
        pool=models["cache_pool"],
        answers=models["int_answers"],
        human_labels=models["int_human_labels"],
        answered_cells=models["int_answered_cells"],
        requests=models["ledger_requests"],
        probabilities=models["stg_probabilities"],
    )
