"""One task and period, built again and again in memory by the engine that `dbt build` runs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from labelcert.engine.keys import random_number
from labelcert.engine.period import PeriodResult, run_period
from labelcert.engine.plan import plan
from labelcert.engine.rules import KEEP_ALL, kept_cells
from labelcert.engine.settings import Settings
from labelcert.engine.slot import Slot
from labelcert.engine.trial import Trial, reach
from labelcert.frame import NO_LABEL, ORDER_SIZE, Answers, Bools, Ints, Pool
from labelcert.outcome import Outcome, Row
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
    outcome: Outcome = Outcome("insufficient", "")  # noqa: RUF009
    frozen: Bools | None = None

    def __post_init__(self) -> None:
        self.row_of = dict(zip(self.pool.item_id.tolist(), range(len(self.pool)), strict=True))

    @property
    def kept(self) -> Bools:
        """Which of the population's items lie at or above a certified threshold."""
        if self.frozen is not None:
            return self.frozen
        cells, kept = self.population.cells, self.outcome.kept if isinstance(self.outcome, RiskOutcome) else {}
        thresholds = {code: kept.get(label, kept.get(None, np.inf)) for code, label in enumerate(cells.labels)}
        return np.asarray(kept_cells(cells, thresholds)[self.population.cell])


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
        self._ledgers: defaultdict[str, list[Row]] = defaultdict(list)
        self._skipped: set[str] = set()
        self.responses: dict[str, int] = {}
        self.stages: list[Stage] = []
        self._is_planned = False

    def build(self) -> PeriodResult:
        if not self._is_planned:
            self._plan()
        trials = [
            Trial(s.slot, s.population.cells, s.pool, _NO_ANSWERS, self._previous, is_closed=s.frozen is not None)
            for s in self.stages
        ]
        looks, requests = self._ledgers["labelcert_ledger_looks"], self._ledgers["labelcert_ledger_requests"]
        result = run_period(trials, self._settings, looks, requests, self.responses)
        looks += result.spent_looks
        requests += result.new_requests
        for stage, trial in zip(self.stages, trials, strict=True):
            stage.outcome = result.outcomes[trial]
            if trial in result.closing:
                stage.frozen, self._is_planned = stage.kept, False
                rule = {"test_key": stage.slot.test_key, "threshold": KEEP_ALL if stage.frozen.all() else None}
                self._ledgers["labelcert_ledger_tiers"].append(rule)
        return result

    def answer(self, requests: Iterable[Row], *, skip: bool = False) -> None:
        """Have people give the true label for each request, or skip it."""
        answered = {request["item_id"]: request["answers_wanted"] for request in requests}
        self.responses |= answered
        if skip:
            self._skipped |= answered.keys()
        for stage in self.stages:
            self._record(stage, answered)

    def play(self) -> "Replay":
        """Build and answer until nothing more is asked."""
        while (result := self.build()).open_requests or result.closing:
            self.answer(result.open_requests)
        return self

    def _record(self, stage: Stage, item_ids: Iterable[str]) -> None:
        known = [item for item in item_ids if item in stage.row_of]
        stage.pool = stage.population.answer(stage.pool, stage.items, np.array([stage.row_of[i] for i in known], int))
        stage.pool.human[[stage.row_of[item] for item in self._skipped.intersection(known)]] = NO_LABEL

    def _plan(self) -> None:
        slots = plan(self._settings, self._dataset.slices, [], [], self._ledgers.__getitem__, lambda _: None)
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
        left = set(parent.population.item_id[~parent.kept].tolist())
        return labelled.take(np.array([item in left for item in labelled.item_id.tolist()]))

    def _stage(self, slot: Slot, labelled: Labelled) -> Stage:
        order = self._order(slot, labelled)
        population = None if slot.parent_key else self._populations.get(str(slot.source))
        population = population or Population.of(
            labelled.machine,
            labelled.truth,
            labelled.confidence,
            segment=labelled.segment,
            weight=labelled.weight,
            item_id=labelled.item_id,
            random_number=order,
        )
        if not slot.parent_key:
            self._populations[str(slot.source)] = population
        frame = {"seed": self._settings.seed, "freeze_number": slot.tier, "fingerprint": 0, "item_count": len(order)}
        self._ledgers["labelcert_ledger_frames"].append(slot.to_row() | frame)
        stage = Stage(slot, population, *population.pool(order, reach(slot, population.cells)))
        self._record(stage, self.responses)
        return stage

    def _order(self, slot: Slot, labelled: Labelled) -> Ints:
        if (key := (slot.salt, slot.source)) not in self._orders:
            if self._rng is None:
                self._orders[key] = np.array([random_number(str(slot.salt), item) for item in labelled.item_id])
            else:
                self._orders[key] = self._rng.integers(ORDER_SIZE, size=len(labelled.item_id))
        return self._orders[key]
