"""Human answers, sample and review together, until at most `error` of a data set's labels are wrong."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness.simulated import Run, settings_for
from harness.synthetic import ACCURACY
from scipy import stats

from benchmarks.peers import bargain
from benchmarks.risk import Case, load_cases, rows_of
from benchmarks.tables import show, with_means
from labelcert.contracts.outcome import Row
from labelcert.engine.settings import DEFAULT_BUDGET, MAX_ANSWERS
from labelcert.stats.frame import Bools


class Work(NamedTuple):
    answers: float
    """The mean number beyond what an all-knowing threshold needs."""
    missed: float
    """The share of runs that leave too many errors."""


def work(case: Case, least: int, runs: Iterable[Bools]) -> Work:
    """Each run says, for each item that no person saw, whether its label is wrong."""
    unseen, errors = np.array([(len(wrong), wrong.sum()) for wrong in runs]).T
    items = len(case.wrong)
    return Work(float(items - unseen.mean() - least), float(np.mean(errors > case.error * items + 1e-9)))


def report(data: Path, cases: Path, runs: int) -> None:
    least = dict(zip(load_cases(data, cases), (int(row["least"]) for row in rows_of(cases)), strict=True))
    theirs: dict[str, dict[Case, Work]] = {}

    def settings() -> Iterator[Row]:
        for name, thresholds in bargain.SETTINGS.items():
            theirs[name] = {case: work(case, least[case], _bargain(case, thresholds, runs)) for case in least}
            yield {"setting": name, "answers beyond least, geometric mean": round(mean(name))}

    def mean(setting: str) -> float:
        return float(stats.gmean([each.answers for each in theirs[setting].values()]))

    def row(case: Case, best: str) -> Row:
        peer, hindsight = theirs[best][case], min(each[case].answers for each in theirs.values())
        budgets = min(len(case.wrong), MAX_ANSWERS), DEFAULT_BUDGET
        free, default = (work(case, least[case], _ours(case, budget, runs)) for budget in budgets)
        return {
            "data, source, error": case.name,
            "items": len(case.wrong),
            "least": least[case],
            "labelcert": round(free.answers),
            "labelcert, default budget": round(default.answers),
            f"BARGAIN, {best}": round(peer.answers),
            "BARGAIN ÷ labelcert": peer.answers / free.answers,
            "BARGAIN ÷ default budget": peer.answers / default.answers,
            "the case's best M ÷ labelcert": hindsight / free.answers,
            "missed, labelcert": free.missed,
            "missed, default budget": default.missed,
            "missed, BARGAIN": peer.missed,
        }

    show("A finished data set: BARGAIN's settings", settings())
    best = min(theirs, key=mean)
    show("A finished data set: answers beyond the least", with_means(row(case, best) for case in least))


def _bargain(case: Case, thresholds: int, runs: int) -> Iterator[Bools]:
    for seed in range(runs):
        yield case.wrong[bargain.left_to_the_machine(case.confidence, case.wrong, case.error, thresholds, seed)]


def _ours(case: Case, budget: int, runs: int) -> Iterator[Bools]:
    settings = settings_for(ACCURACY | {"error": case.error, "scope": "dataset"}, budget=budget)
    for run in range(runs):
        tier = Run(settings, case.dataset, np.random.default_rng(run)).play().played()[0][1].tiers[0]
        yield (tier.census.machine != tier.census.truth)[tier.kept & ~tier.answered]
