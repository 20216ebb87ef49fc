"""A data set repeated to any number of items, and labelcert's rates on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl
from harness.simulated import Run, settings_for
from numpy.typing import NDArray

from benchmarks.intervals import Score, Votes, score
from benchmarks.risk import rows_of
from labelcert.contracts.outcome import Row
from labelcert.memory.inputs import Answer, InputTables
from labelcert.memory.results import Results
from labelcert.simulation.dataset import Dataset


class _RepeatedDataset(Dataset):
    """It holds the answers to one copy. An item's id is its number."""

    def answers(self, task: str, item_id: str) -> list[Answer]:
        given = self.tables.human_labels
        return [given[int(item_id) % len(given)]._replace(item_id=item_id)]


@dataclass(frozen=True, eq=False)
class Repeated:
    """The arrays hold one copy. A source's label is None where it has no row for the item."""

    copies: int
    truth: NDArray
    machine: dict[str, NDArray]
    confidence: dict[str, NDArray]

    @classmethod
    def load(cls, folder: Path, sources: Sequence[str], items: int) -> "Repeated":
        """The first source's items, with each one's first human answer, repeated to `items` or more."""
        truth = {row["item_id"]: row["label"] for row in reversed(rows_of(folder / "human_labels.csv"))}
        every = rows_of(folder / "predictions.csv")
        said = {source: {row["item_id"]: row for row in every if row["source"] == source} for source in sources}
        for source in (source for source in sources if not said[source]):
            raise SystemExit(f"{folder.name} has no source '{source}'; correct the file of cases")
        ids = [item for item in said[sources[0]] if item in truth]
        rows = {source: [own.get(item, {}) for item in ids] for source, own in said.items()}
        return cls(
            -(-items // len(ids)),
            np.array([truth[item] for item in ids]),
            {source: np.array([row.get("label") for row in own], dtype=object) for source, own in rows.items()},
            {source: np.array([float(row.get("confidence") or "nan") for row in own]) for source, own in rows.items()},
        )

    def votes(self, label: str) -> Votes:
        once = Votes.of(label, self.truth, list(self.machine.values()), list(self.confidence.values()))
        return Votes(*(np.concatenate([column] * self.copies) for column in once))

    def with_shuffled(self, source: str, name: str) -> "Repeated":
        """With one more source, which gives each item what `source` gave another."""
        order = np.random.default_rng(0).permutation(len(self.truth))
        machine, confidence = (each | {name: each[source][order]} for each in (self.machine, self.confidence))
        return replace(self, machine=machine, confidence=confidence)

    def dataset(self, sources: Sequence[str], periods: int = 1) -> Dataset:
        size = self.copies * len(self.truth)
        number, frames = np.arange(periods * size), []
        items = pl.DataFrame({"item_id": number} | ({"period": number // size + 1} if periods > 1 else {}))
        items = items.cast(pl.String)
        for source in sources:
            labels = pl.Series(self.machine[source].tolist(), dtype=pl.String)
            once = pl.DataFrame({"source": source, "label": labels, "confidence": self.confidence[source]})
            frames.append(items.hstack(once[number % len(once)]).drop_nulls("label"))
        answers = [Answer("default", str(item), "annotator", label) for item, label in enumerate(self.truth.tolist())]
        tables = InputTables(human_labels=answers)
        for frame in frames:
            tables = tables.adding(predictions=frame)
        return _RepeatedDataset(tables)

    def measure(self, data: Dataset, label: str, contract: Row, budget: int, runs: int) -> Score:
        """labelcert's interval for the label in the last period."""
        contract = {"id": "rates", "kind": "ppi", "labels": [label]} | contract
        settings, bounds, answers = settings_for(contract, budget=budget, queue_size=budget), [], []
        for run in range(runs):
            replay = Run(settings, data, np.random.default_rng(run)).play_periods()
            last = replay.decisions.certificates[-1]
            rows = Results(replay.last_build).rows("prevalence")
            own = [row for row in rows if (row["period"], row["segment"], row["label"]) == (last.period, "all", label)]
            bounds.append((own[0]["lower_bound"], own[0]["upper_bound"]) if own else (None, None))
            answers.append(len(replay.answers) / len(replay.decisions.certificates))
            del replay  # or two frozen frames would be in memory at once
        return score(bounds, float(np.mean(self.truth == label)), f"{np.mean(answers):,.0f} answers")
