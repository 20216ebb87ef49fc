"""The rates of a recorded test, computed once for all the tables that read them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, cast
from weakref import WeakKeyDictionary

import numpy as np

from labelcert.contracts.outcome import Evidence, RecordedTest
from labelcert.contracts.rate.labels import scale_of
from labelcert.contracts.rate.wording import OVERALL
from labelcert.contracts.union import joined_evidence
from labelcert.stats.arrays import crossed, total
from labelcert.stats.frame import Cells, Ints, Sample
from labelcert.stats.rates.design import joined_design
from labelcert.stats.rates.prevalence import Rates, estimate_rates
from labelcert.stats.rates.sampling import Drawn
from labelcert.stats.union import joined_cells
from labelcert.vocabulary import label_key

if TYPE_CHECKING:
    from labelcert.contracts.rate import Rate


@dataclass(frozen=True, eq=False)
class Estimation:
    labels: tuple[str, ...]
    evidence: Evidence
    whole: Drawn
    drawn: Drawn
    """The sample without its missing items, on which the rates rest."""
    level: float
    parts: list[tuple[list[str], Rates]]
    """The overall rates and then the segments', each with the names of its domains. Empty if no item has weight."""
    weightless: list[str]
    """The segments whose weights are all 0. They have no rate, but keep their rows."""
    periods: tuple[str, ...]
    open_periods: tuple[str, ...]
    """Those whose samples are not complete."""


class _Sampled(NamedTuple):
    """One period's sampled rows, in the order of its sample."""

    period: str
    evidence: Evidence
    drawn: Drawn

    @property
    def is_complete(self) -> bool:
        drawn = self.drawn
        return bool((drawn.closed | drawn.missing).all() and (len(drawn.cell) or not drawn.design.cells.size))


_estimations: WeakKeyDictionary[RecordedTest, Estimation] = WeakKeyDictionary()


def estimation_of(test: RecordedTest) -> Estimation | None:
    """None for a test that did not run, or whose window is stale. The rates use the recorded samples' probabilities."""
    if test.evidence is None or test.parameters is None or test.status == "stale":
        return None
    if test not in _estimations:
        contract, level = cast("Rate", test.contract), test.parameters.level
        periods = [own for each in (*test.window, test) if (own := _sampled(contract, each))]
        evidence, whole = _joined(contract, periods) if len(periods) > 1 else periods[0][1:]
        cells, design, drawn = evidence.cells, whole.design, whole.responding()
        scale, parts, weightless = scale_of(contract, cells, evidence.pool), [], [OVERALL]
        if design.cells.size:
            parts.append(([OVERALL], estimate_rates(drawn, scale, level)))
            weightless = _segment_names(cells, np.flatnonzero(total(cells.segment, cells.weight) == 0))
        if design.cells.size and cells.segments != (OVERALL,):
            names = _segment_names(cells, np.unique(design.cells.segment))
            parts.append((names, estimate_rates(drawn, scale, level, crossed(design.cells.segment))))
        waiting = tuple(each.period for each in periods if not each.is_complete)
        covered = tuple(each.period for each in periods)
        _estimations[test] = Estimation(scale.names, evidence, whole, drawn, level, parts, weightless, covered, waiting)
    return _estimations[test]


def _sampled(contract: "Rate", test: RecordedTest) -> _Sampled | None:
    if test.evidence is None or test.parameters is None:
        return None
    return _Sampled(test.period, *contract.recorded_sample(test.evidence, test.sample, test.parameters.sample_size))


def _joined(contract: "Rate", periods: list[_Sampled]) -> tuple[Evidence, Drawn]:
    """Each period's sample is independent of the others', so the periods are further strata."""
    cells = joined_cells([each.evidence.cells for each in periods], label_key)
    evidence = joined_evidence(cells, [each.evidence for each in periods])
    design = joined_design(cells, [each.drawn.design for each in periods], is_score=bool(contract.score_range))
    probability = np.concatenate([each.drawn.sample.inclusion_probability for each in periods])
    sample = Sample(np.arange(len(probability)), design.stratum[design.place[evidence.pool.cell]], probability)
    return evidence, Drawn.of(design, evidence.pool, sample)


def _segment_names(cells: Cells, codes: Ints) -> list[str]:
    """A segment that is called `all` is kept apart from the overall row."""
    return [f"{OVERALL} (segment)" if cells.segments[code] == OVERALL else cells.segments[code] for code in codes]
