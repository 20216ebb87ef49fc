"""The loop of building and answering, played on fully labelled data."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from labelcert.contracts.census import PlayedTest, PlayedTier
from labelcert.engine.decisions import OpenRequest
from labelcert.engine.grouping import by
from labelcert.engine.keys import period_order
from labelcert.engine.ledgers import Certificate
from labelcert.engine.planned_test import PlannedTest
from labelcert.engine.settings import Settings
from labelcert.engine.tier import Tier
from labelcert.engine.votes import decoded_votes
from labelcert.errors import InputError
from labelcert.memory.build import Build
from labelcert.memory.frame_items import is_kept
from labelcert.memory.inputs import Answer
from labelcert.memory.predictions import MachineLabels
from labelcert.memory.results import Results
from labelcert.simulation.dataset import Dataset
from labelcert.vocabulary import label_key


class Replay:
    """It asks for the items that `dbt build` would ask for under the same settings."""

    def __init__(self, settings: Settings, dataset: Dataset) -> None:
        self.settings, self.dataset = settings, dataset
        self.predictions = dataset.tables.predictions
        self.answers: list[Answer] = []
        self.warnings: list[str] = []
        self._build: Build | None = None

    @property
    def last_build(self) -> Build:
        assert self._build
        return self._build

    def build(self) -> list[OpenRequest]:
        """Build, and return the queue."""
        tables = replace(self.dataset.tables, predictions=self.predictions, human_labels=list(self.answers))
        start = self._build.again if self._build else partial(Build, warn=self.warnings.append)
        self._build = start(self.settings, tables).settled()
        return self._build.decisions.open_requests

    def answer(self, requests: Iterable[OpenRequest]) -> None:
        """Have people give each request the answers that it needs."""
        given = by(self.answers, "task", "item_id")
        for task, _, item_id, _, needed, _ in {(each.task, each.item_id): each for each in requests}.values():
            before = len(given[task, item_id])
            self.answers += list(self.dataset.replies(task, item_id, before + needed))[before:]

    def play(self) -> "Replay":
        """Build and answer until nothing more is asked."""
        while queue := self.build():
            self.answer(queue)
        return self

    def play_periods(self) -> "Replay":
        """Each period arrives once the one before is done."""
        every = self.dataset.tables.predictions
        periods = sorted({origin.period for origin in every.parts}, key=period_order)
        for count in range(1, len(periods) + 1):
            self.predictions = every.of_periods(set(periods[:count]))
            self.play()
        return self

    def played(self) -> list[tuple[PlannedTest, PlayedTest]]:
        """Each contract on each period, and how it ended."""
        decisions, results = self.last_build.decisions, Results(self.last_build)
        tiers = by(decisions.tiers, "test.contract.id", "test.period")
        table = cache(results.rows)

        in_turn = by(decisions.tiers, "test.contract.id")

        def parts(tier: Tier) -> list[int]:
            """Those that its result covers."""
            test, own = tier.test, in_turn[tier.test.contract.id]
            if test.contract.pools_window or not tier.window:
                return [*test.frame_ids, *test.window_parts]
            first = [each.test.period for each in own].index(tier.window[0])
            return [part for each in own[first : own.index(tier) + 1] for part in each.test.frame_ids]

        def of(certificate: Certificate) -> tuple[PlannedTest, PlayedTest]:
            key = certificate.contract_id, certificate.period
            if not tiers[key][0].frame:
                raise InputError(f"contract '{certificate.contract_id}': {certificate.reason}")
            own = [self._tier(tier, parts(tier), certificate.status == "met") for tier in tiers[key] if tier.frame]
            return tiers[key][0].test, PlayedTest(
                certificate.status,
                certificate.items_in_window or certificate.items_in_frame or 0,
                own,
                lambda name: [row for row in table(name) if (row["contract_id"], row["period"]) == key],
            )

        return list(map(of, decisions.certificates))

    def _tier(self, tier: Tier, frame_ids: list[int], is_met: bool) -> PlayedTier:
        assert tier.frame
        build, test = self.last_build, tier.test
        parts = [build.frames[part].items for part in frame_ids]
        labels = MachineLabels.joined([part.labels for part in parts])
        rows = np.argsort(np.concatenate([part.labels.item for part in parts]), kind="stable")
        weight = np.concatenate([np.ones(len(p.random_number)) if p.weight is None else p.weight for p in parts])[rows]
        labelled = (each.item_id for each in self.answers if each.task == test.task and label_key(each.label))
        cells = tier.frame.cells
        known = np.unique(cells.earlier_answers[test.contract.known_cells(cells)])
        answered = np.isin(labels.item, self.predictions.ids.numbers(labelled))
        kept = is_kept(labels, tier.rules if is_met else {})
        if (below := tier.outcome.sampled_below) is not None:
            threshold, pieces = tier.outcome.kept[None], tier.outcome.tie_pieces
            tied = np.concatenate([part.is_held_back(threshold, None, pieces) for part in parts])[rows]
            sampled = np.concatenate([part.random_number < below for part in parts])[rows]
            kept &= ~tied & (answered | ~sampled)
        task = self.settings.task(test.task)
        census = self.dataset.census(test, task, labels, weight)
        code = {name: index for index, name in enumerate(census.labels)}
        votes = [
            decoded_votes(
                own.record.attributes,
                own.record.vote_labels,
                said,
                said,
                lambda key: code.get(task.machine_key(key) or ""),
            )
            for own in map(build.frames.__getitem__, frame_ids)
            for said in [np.zeros_like(own.items.random_number) if own.items.votes is None else own.items.votes]
        ]
        return PlayedTier(
            census,
            kept=kept,
            known=np.isin(np.concatenate([part.earlier_answers for part in parts])[rows], known),
            answered=answered,
            votes=np.concatenate(votes)[rows],
        )
