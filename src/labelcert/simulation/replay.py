"""One task and period, built again and again in memory by the engine that `dbt build` runs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from labelcert.engine.keys import random_number
from labelcert.engine.period import PeriodResult, run_period
from labelcert.engine.plan import plan
from labelcert.engine.rules import KEEP_ALL, kept_cells
from labelcert.engine.settings import Settings
from labelcert.engine.slot import Slot
from labelcert.engine.trial import Trial, reach
from labelcert.frame import NO_LABEL, NOT_ANSWERED, ORDER_SIZE, Answered, Answers, Bools, Ints, Pool
from labelcert.outcome import Outcome, Row
from labelcert.rates.arrays import total
from labelcert.risk import Precedent, RiskOutcome
from labelcert.simulation.dataset import Dataset, Labelled
from labelcert.simulation.population import Population

_NO_ANSWERS = Answers(np.zeros(0, np.int64), np.zeros(0, object), np.zeros(0, object), np.zeros(0, np.int64))


@dataclass(eq=False)
class Stage:
    """A slot with its frame and pool, and its latest outcome."""

    slot: Slot
    population: Population
    pool: Pool
    items: Ints
    """The population's item behind each row of the pool."""
    has_answer: Bools
    """For each of the population's items, whether people have labelled it."""
    is_unasked: Bools
    is_blind: Bools
    outcome: Outcome = Outcome("insufficient", "")  # noqa: RUF009
    frozen: Bools | None = None

    @property
    def answered(self) -> Answered:
        """What the SQL model `labelcert_int_answered_cells` would give."""
        wrong = self.population.wrong & self.is_blind
        which = (self.has_answer, self.has_answer & wrong, self.is_unasked, self.is_unasked & wrong)
        cell, size = self.population.cell, len(self.population.cells.items)
        return Answered(*(total(cell[each], np.ones(each.sum()), size) for each in which))

    @property
    def kept(self) -> Bools:
        """Which of the population's items lie at or above a certified threshold."""
        cells, kept = self.population.cells, self.outcome.kept if isinstance(self.outcome, RiskOutcome) else {}
        thresholds = {code: kept.get(label, kept.get(None, np.inf)) for code, label in enumerate(cells.labels)}
        certified = np.asarray(kept_cells(cells, thresholds)[self.population.cell])
        return certified if self.frozen is None else certified & self.frozen


class Replay:
    """With no `rng`, the order is the one that a warehouse would compute, so the same items are asked for.

    `populations` may be shared among replays of one data set, which saves tallying it for each.
    """

    def __init__(
        self,
        settings: Settings,
        dataset: Dataset,
        rng: np.random.Generator | None = None,
        populations: dict[str, Population] | None = None,
        previous: Precedent | None = None,
    ) -> None:
        self._settings, self._dataset, self._rng, self._previous = settings, dataset, rng, previous
        self._populations = {} if populations is None else populations
        self._orders: dict[tuple[str | None, str | None], Ints] = {}
        self._earlier: dict[str | None, dict[str, int]] = {}
        self._ledgers: defaultdict[str, list[Row]] = defaultdict(list)
        self._skipped: set[str] = set()
        self._unasked: set[str] = set()
        self._not_blind: set[str] = set()
        self._annotators: dict[str, str] = {}
        self._left_out_periods: list[Row] = []
        self.responses: dict[str, int] = {}
        self.stages: list[Stage] = []
        self._is_planned = False

    def build(self) -> PeriodResult:
        if not self._is_planned:
            self._plan()
        trials = [
            Trial(
                s.slot,
                s.population.cells,
                s.pool,
                _NO_ANSWERS,
                self._previous,
                s.frozen is not None,
                answered=s.answered,
            )
            for s in self.stages
        ]
        looks, requests = self._ledgers["labelcert_ledger_looks"], self._ledgers["labelcert_ledger_requests"]
        result = run_period(trials, self._settings, looks, requests, self.responses)
        looks += result.spent_looks
        requests += result.new_requests
        for stage, trial in zip(self.stages, result.trials, strict=True):
            stage.outcome = result.outcomes[trial]
            if trial in result.closing:
                stage.frozen, self._is_planned = stage.kept, False
                rule = {"test_key": stage.slot.test_key, "threshold": KEEP_ALL if stage.frozen.all() else None}
                self._ledgers["labelcert_ledger_tiers"].append(rule)
        return result

    def answer(self, requests: Iterable[Row], *, skip: bool = False, annotator: str = "annotator") -> None:
        """Have people give the true label for each request, or skip it."""
        answered = {request["item_id"]: request["answers_wanted"] for request in requests}
        self.responses |= answered
        self._annotators |= dict.fromkeys(answered, annotator)
        self._unasked -= answered.keys() & self._not_blind
        if skip:
            self._skipped |= answered.keys()
        for stage in self.stages:
            self._record(stage, answered)

    def answer_unasked(self, item_ids: Iterable[str], *, is_blind: bool = True) -> "Replay":
        """Have people give the true label for items that the queue has not asked for, if they have no answer yet."""
        new = set(item_ids) - self.responses.keys()
        self._unasked |= new
        if is_blind:
            self.answer({"item_id": item, "answers_wanted": 1} for item in new)
        else:
            self._not_blind |= new
            for stage in self.stages:
                self._record(stage, new)
        return self

    def leave_out(self, annotators: Iterable[str], dataset: Dataset) -> "Replay":
        """Stop counting some annotators. `dataset` holds what the others answer."""
        self._settings = replace(self._settings, leave_out_annotators=tuple(annotators))
        for item, name in self._annotators.items():
            if name in self._settings.leave_out_annotators:
                self.responses.pop(item, None)
                self._left_out_periods.append(self.stages[0].slot.names | {"annotator_id": name})
        self._dataset, self._populations, self.stages, self._is_planned = dataset, {}, [], False
        return self

    def play(self) -> "Replay":
        """Build and answer until nothing more is asked."""
        while (result := self.build()).open_requests or result.closing:
            self.answer(result.open_requests)
        return self

    def _record(self, stage: Stage, item_ids: Iterable[str]) -> None:
        index_of = stage.population.index_of
        own = [item for item in item_ids if item in index_of]
        places = np.array([index_of[item] for item in own], dtype=np.int64)
        is_blind = np.array([item in self.responses for item in own], dtype=bool)
        is_skip = np.array([item in self._skipped for item in own], dtype=bool)
        stage.has_answer[places], stage.is_blind[places] = ~is_skip, is_blind
        stage.is_unasked[places] = [item in self._unasked for item in own]
        stage.pool = stage.population.answer(stage.pool, stage.items, np.isin(stage.items, places[is_blind]))
        stage.pool.human[np.isin(stage.items, places[is_skip])] = NO_LABEL

    def _plan(self) -> None:
        slots = plan(
            self._settings,
            self._dataset.slices,
            [],
            [],
            self._left_out_periods,
            [],
            self._ledgers.__getitem__,
            lambda _: None,
        )
        staged = {(stage.slot.contract.id, stage.slot.tier) for stage in self.stages}
        for slot in slots:
            labelled = self._labelled(slot) if (slot.contract.id, slot.tier) not in staged else None
            if labelled and len(labelled.item_id):
                self.stages.append(self._stage(slot, labelled))
        self._is_planned = True

    def _labelled(self, slot: Slot) -> Labelled:
        labelled = self._dataset.sources[str(slot.source)]
        if not slot.parent_key:
            return labelled
        parent = next(stage for stage in self.stages if stage.slot.test_key == slot.parent_key)
        assert parent.frozen is not None
        left = set(parent.population.item_id[~parent.frozen].tolist())
        return labelled.take(np.array([item in left for item in labelled.item_id.tolist()]))

    def _stage(self, slot: Slot, labelled: Labelled) -> Stage:
        order, earlier = self._order(slot, labelled), self._earlier_answers(slot, labelled)
        is_shared = earlier is None and not slot.parent_key
        population = self._populations.get(str(slot.source)) if is_shared else None
        population = population or Population.of(
            labelled.machine,
            labelled.truth,
            labelled.confidence,
            segment=labelled.segment,
            weight=labelled.weight,
            item_id=labelled.item_id,
            random_number=order,
            earlier_answers=earlier,
        )
        if is_shared:
            self._populations[str(slot.source)] = population
        frame = {"seed": self._settings.seed, "freeze_number": slot.tier, "fingerprint": 0, "item_count": len(order)}
        self._ledgers["labelcert_ledger_frames"].append(slot.to_row() | frame)
        stage = Stage(
            slot, population, *population.pool(order, reach(slot, population.cells)), *np.zeros((3, len(order)), bool)
        )
        self._record(stage, self.responses.keys() | self._not_blind)
        return stage

    def _earlier_answers(self, slot: Slot, labelled: Labelled) -> Ints | None:
        """As the macro `_with_earlier_answers` marks them: what had been answered when the order was first drawn."""
        blind = {item: count for item, count in self.responses.items() if item not in self._skipped}
        earlier = self._earlier.setdefault(slot.salt, dict.fromkeys(self._not_blind, 0) | blind)
        return np.array([earlier.get(item, NOT_ANSWERED) for item in labelled.item_id.tolist()]) if earlier else None

    def _order(self, slot: Slot, labelled: Labelled) -> Ints:
        if (key := (slot.salt, slot.source)) not in self._orders:
            if self._rng is None:
                self._orders[key] = np.array([random_number(str(slot.salt), item) for item in labelled.item_id])
            else:
                self._orders[key] = self._rng.integers(ORDER_SIZE, size=len(labelled.item_id))
        return self._orders[key]
