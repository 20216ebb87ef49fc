"""A rate's interval where the costly source labels only a sample, beside that where it labels every item."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.repeated import Repeated
from benchmarks.risk import rows_of
from labelcert.contracts.outcome import Row

ANSWERS = 400
YELP = {"data_set": "yelp", "cheap": "github-vader", "costly": "google", "label": "c1", "machine_budget": "20000"}
"""The case where there is no file of cases, with the columns of one."""


def rows(data: Path, cases: Path, items: int, runs: int) -> Iterator[Row]:
    for case in rows_of(cases) if cases.exists() else [YELP]:
        sources, label = [case["cheap"], case["costly"]], case["label"]
        repeated = Repeated.load(data / case["data_set"], sources, items)
        dataset = repeated.dataset(sources)
        two, one = (
            repeated.measure(dataset, label, contract, ANSWERS, runs)
            for contract in (
                {"source": sources, "machine_budget": int(case["machine_budget"])},
                {"source": case["costly"]},
            )
        )
        yield {
            "data, sources, label": ", ".join([case["data_set"], *sources, label]),
            "items": repeated.copies * len(repeated.truth),
            "two stages, coverage": two.coverage,
            "two stages, width": two.width,
            "costly on every item, coverage": one.coverage,
            "costly on every item, width": one.width,
            "width, two stages ÷ one": two.width / one.width,
        }
