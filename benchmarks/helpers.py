"""A rate's interval where several sources label every item."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.intervals import Score, narrowest
from benchmarks.peers import ppi_py
from benchmarks.peers.glide import Glide
from benchmarks.rates import FRAME_SIZE
from benchmarks.repeated import Repeated
from benchmarks.risk import rows_of
from labelcert.contracts.outcome import Row

ANSWERS = 1600
_USELESS = "shuffled"


def rows(data: Path, cases: Path, glide: Glide, runs: int) -> Iterator[Row]:
    """Labels go with the square of the width."""
    for case in rows_of(cases):
        sources = [case["source"], *case["helpers"].split()]
        items = Repeated.load(data / case["data_set"], sources, FRAME_SIZE)
        ours = _ours(items, case["label"], runs)
        first = [next(ours), next(ours)]
        (_, helped), (_, alone) = first
        for methods in (first, ours, _peers(items, case["label"], glide, runs)):
            for method, found in methods:
                yield {
                    "data, source, label": f"{case['data_set']}, {case['source']}, {case['label']}",
                    "method": method,
                    "setting": found.setting,
                    "coverage": found.coverage,
                    "width": found.width,
                    "labels ÷ labelcert's": (found.width / helped.width) ** 2,
                    "labels ÷ labelcert's with no helper": (found.width / alone.width) ** 2,
                }


def _ours(items: Repeated, label: str, runs: int) -> Iterator[tuple[str, Score]]:
    source, *helpers = items.machine
    items = items.with_shuffled(source, _USELESS)
    for method, own, periods in (
        ("labelcert", helpers, 1),
        ("labelcert, no helper", [], 1),
        ("labelcert, a useless helper", [_USELESS], 1),
        ("labelcert, second period", helpers, 2),
    ):
        contract = {"source": source} | ({"helpers": own} if own else {})
        yield method, items.measure(items.dataset([source, *own], periods), label, contract, ANSWERS, runs)


def _peers(items: Repeated, label: str, glide: Glide, runs: int) -> Iterator[tuple[str, Score]]:
    votes = items.votes(label)
    found = {
        "ppi_py, one source": narrowest(*ppi_py.measure(votes, ANSWERS, 10 * runs)),
        "PPI on every source": glide.measure(votes, ANSWERS, 5 * runs, "uniform"),
        "GLIDE": glide.measure(votes, ANSWERS, 5 * runs),
    }
    yield from found.items()
    yield "strongest peer", narrowest(*(each._replace(setting=name) for name, each in found.items()))
