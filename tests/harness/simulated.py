"""The simulator's loop, with what tests and benchmarks do to it between builds."""

import numpy as np

from labelcert.engine.settings import PREFIX, parse_settings
from labelcert.memory.inputs import Answer, InputTables
from labelcert.simulation.dataset import Dataset
from labelcert.simulation.replay import Replay


def settings_for(*contracts, **variables):
    return parse_settings({PREFIX + name: value for name, value in (variables | {"contracts": contracts}).items()})


def dataset(*periods, **sources):
    """From `Labelled` data: one source's by period, or several sources' on the same items. Weights are `views`."""
    tables, truth = InputTables(), {}
    parts = [("llm", str(number), data) for number, data in enumerate(periods, start=1)]
    for source, period, data in parts + [(source, None, data) for source, data in sources.items()]:
        ids = [f"{period}-{item}" if period else str(item) for item in data.item_id]
        columns = {"item_id": ids, "label": data.machine.tolist(), "confidence": data.confidence.tolist()}
        items = None if data.weight is None else {"item_id": ids, "views": data.weight.tolist()}
        tables = tables.adding(
            predictions=columns | {"source": [source] * len(ids), "period": [period] * len(ids)}, items=items
        )
        truth = dict(zip(ids, data.truth.tolist(), strict=True)) | truth
    answers = [Answer("default", item, "annotator", label) for item, label in truth.items()]
    return Dataset(InputTables(tables.predictions, answers, tables.items))


class Run(Replay):
    """With `rng`, it has a random order of its own."""

    def __init__(self, settings, dataset, rng=None):
        seed = {"seed": str(rng.integers(2**62))} if rng else {}
        super().__init__(dataset.checked(settings).model_copy(update=seed), dataset)

    @property
    def answered(self):
        """The items that have a blind answer."""
        return {answer.item_id for answer in self.answers if answer.is_blind}

    @property
    def decisions(self):
        return self.last_build.decisions

    @property
    def outcomes(self):
        """By period, contract id and tier."""
        return [tier.outcome for tier in self.decisions.tiers]

    @property
    def status(self):
        return self.decisions.certificates[0].status

    def measures(self, index=0):
        test, played = self.played()[index]
        return test.contract.measures(played)

    def answer_unasked(self, item_ids, *, is_blind=True):
        """Have people answer items that the queue has not asked for, if they have no answer yet."""
        answered = self.answered
        self.answers += [
            self.dataset.answers("default", item)[0]._replace(is_blind=is_blind)
            for item in np.asarray(item_ids).tolist()
            if item not in answered
        ]
        return self
