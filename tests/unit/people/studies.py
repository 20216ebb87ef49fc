"""Synthetic frames with answers from several people."""

import json
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import yaml
from harness.population import Population

from labelcert.contracts import diagnostics, parse_contract
from labelcert.contracts.outcome import Evidence, Parameters, RecordedTest
from labelcert.stats.frame import NO_LABEL, Answers, Cells, Pool, Sample

MISSING = -1
FIRST_LEVEL = 0.1 * 6 / np.pi**2
RESULTS = Path(__file__).parents[3] / "python_models" / "results"


@dataclass(frozen=True)
class Study:
    cells: Cells
    pool: Pool
    answers: Answers

    @property
    def evidence(self):
        return Evidence(self.cells, self.pool, self.answers)

    @property
    def everything(self):
        """The whole pool as a uniform sample."""
        size = len(self.pool)
        return Sample(np.arange(size), np.zeros(size, int), np.full(size, size / self.cells.size))


def study(machine, votes, *, labels="012345", confidence=None, groups=None, closed=True, frame_times=1000):
    """A pool in the given order. `votes` is items by people; it and `machine` hold label codes or MISSING.

    The frame holds each item `frame_times` times.
    """
    machine, votes = np.asarray(machine), np.asarray(votes)
    size = len(machine)
    scores = np.full(size, np.nan) if confidence is None else confidence
    population = Population.of(np.where(machine < 0, "", machine.astype(str)), [""] * size, scores)
    code = np.array([*map(int, population.cells.labels), NO_LABEL])
    cells = replace(population.cells, label=code[population.cells.label], items=population.cells.items * frame_times)
    cells = replace(cells, labels=tuple(labels[: machine.max() + 1]))
    pool, _ = population.pool(np.arange(size), np.ones(len(cells.items)))
    counts = (votes[:, :, None] == np.arange(len(labels))).sum(axis=1)
    majority = np.where(2 * counts.max(axis=1) > counts.sum(axis=1), counts.argmax(axis=1), NO_LABEL)
    pool = replace(pool, labels=tuple(labels), human=majority, closed=np.broadcast_to(closed, size))
    row, person = np.nonzero(votes != MISSING)
    names = np.array([f"p{index}" for index in range(votes.shape[1])], dtype=object)
    group = np.array(groups or [None] * votes.shape[1], dtype=object)
    return Study(cells, pool, Answers(row, names[person], group[person], votes[row, person]))


def noisy(rng, truth, accuracy, labels=3):
    """Labels that match `truth` with chance `accuracy`, and are otherwise one of the other labels."""
    shape = np.broadcast(truth, accuracy).shape
    return np.where(rng.random(shape) < accuracy, truth, (truth + rng.integers(1, labels, shape)) % labels)


def contract(kind, **settings):
    return parse_contract({"id": "c", "kind": kind, **settings})


def parameters(size, level=FIRST_LEVEL, look=1):
    return Parameters(level=level, sample_size=size, budget_left=size, queue_size=size, look=look)


def diagnostic(table, agreed, evidence, sample):
    return diagnostics.TABLES[table](
        RecordedTest(agreed, "all", None, "met", evidence.cells, parameters(0), evidence, sample)
    )


@cache
def _declared(table):
    model = yaml.safe_load((RESULTS / f"labelcert_{table}.yml").read_text(encoding="utf-8"))["models"][0]
    types = {"string": str, "bigint": int, "double": float, "boolean": bool}
    added = ("contract_id", "task", "period", "source", "is_left_out")
    return {column["name"]: types[column["data_type"]] for column in model["columns"] if column["name"] not in added}


def assert_fits(table, rows):
    """The rows have the declared columns, with plain finite values of the declared types."""
    json.dumps(rows, allow_nan=False)
    for row in rows:
        assert row.keys() == _declared(table).keys()
        for name, kind in _declared(table).items():
            assert row[name] is None or type(row[name]) is kind, name
