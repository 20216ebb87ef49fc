"""GLIDE's samplers and estimators. Reads `Votes` from standard input, and prints the best design's `Score`."""

import io
import json
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
from glide.estimators import ASIMeanEstimator, MultiPPIMeanEstimator, StratifiedPPIMeanEstimator
from glide.mean_inference_results import PredictionPoweredMeanInferenceResult as Result
from glide.samplers import ActiveSampler, StratifiedSampler, UniformSampler
from numpy.typing import NDArray

from benchmarks.intervals import Score, Votes, covers, score
from benchmarks.peers import LEVEL

PILOT_RUNS, SCREENING_RUNS = 5, 50
Design = Callable[[int, int], Result]
"""From the sample size and a seed."""


def uniform(human: NDArray, proxies: NDArray, size: int, seed: int) -> Result:
    asked = UniformSampler().sample(len(human), size, random_seed=seed)
    return MultiPPIMeanEstimator().estimate(np.where(asked == 1, human, np.nan), proxies, confidence_level=1 - LEVEL)


def active(human: NDArray, proxy: NDArray, uncertainty: NDArray, size: int, seed: int) -> Result:
    chance, asked = ActiveSampler().sample(uncertainty, size, random_seed=seed)
    return ASIMeanEstimator().estimate(np.where(asked == 1, human, np.nan), proxy, chance, confidence_level=1 - LEVEL)


def stratified(human: NDArray, proxy: NDArray, strata: NDArray, guide: NDArray | None, size: int, seed: int) -> Result:
    """Neyman's allocation by the variance of `guide` in each stratum, and proportional allocation without one."""
    strategy = "proportional" if guide is None else "neyman"
    asked = StratifiedSampler().sample(proxy if guide is None else guide, strata, size, strategy, random_seed=seed)
    answers = np.where(asked == 1, human, np.nan)
    return StratifiedPPIMeanEstimator().estimate(answers, proxy, strata, confidence_level=1 - LEVEL)


def uniform_designs(votes: Votes) -> dict[str, Design]:
    flagged, sure = votes.flagged * 1.0, votes.confidence
    columns = {"confidences": votes.soft, "labels and confidences": np.hstack([flagged, flagged * sure, sure])}
    return {f"uniform, {name}": partial(uniform, votes.human, _independent(each)) for name, each in columns.items()}


def designs(votes: Votes) -> dict[str, Design]:
    """None of them reads an answer before it samples."""
    rng, found, soft = np.random.default_rng(0), uniform_designs(votes), votes.soft.mean(axis=1).clip(0, 1)
    # For confidences that are not probabilities: a vote is as sure as its confidence's rank makes it.
    wrong = (1 - np.column_stack([_ranks(column) for column in votes.confidence.T])) ** 3 / 2
    ranked = np.where(votes.flagged, 1 - wrong, wrong).mean(axis=1)
    chances = {"confidence": soft, "rank": ranked}
    for name, chance in chances.items():
        for floor in (0.1, 0.5):
            found[f"active by {name}, {floor:.0%} uniform"] = partial(
                active, votes.human, chance, _doubt(chance, floor)
            )
    proxy = soft + rng.normal(scale=1e-6, size=len(soft))  # GLIDE refuses a stratum whose proxy is constant
    noise = rng.normal(size=len(soft))
    for kind, strata in _stratifications(votes, ranked):
        guides = {"proportional": None, "Neyman by the proxy": proxy}
        for name, chance in chances.items():
            rates = np.bincount(strata, chance) / np.bincount(strata).clip(1)
            guides[f"Neyman by {name}"] = noise * _doubt(rates[strata], 0.1)
        for name, guide in guides.items():
            found[f"{kind}, {name}"] = partial(stratified, votes.human, proxy, strata, guide)
    return found


def measure(name: str, design: Design, truth: float, size: int, seeds: Iterable[int]) -> Score:
    def bounds(seed: int) -> tuple[float, float]:
        try:
            interval = design(size, seed).confidence_interval
        except (ValueError, ZeroDivisionError, OverflowError):  # a stratum is too small, or all answers are alike
            return np.nan, np.nan
        return interval.lower_bound, interval.upper_bound

    return score(list(map(bounds, seeds)), truth, name)


def best(candidates: dict[str, Design], truth: float, size: int, runs: int) -> Score:
    """The narrowest design that covers, or else the one that covers most often. A pilot ranks them by width."""
    seeds, tried = range(runs, runs + min(runs, PILOT_RUNS)), []
    pilots = [measure(name, design, truth, size, seeds) for name, design in candidates.items()]
    for name in (pilot.setting for pilot in sorted(pilots, key=lambda each: each.width)):
        for count in sorted({min(runs, SCREENING_RUNS), runs}):
            if not covers(found := measure(name, candidates[name], truth, size, range(count)), count):
                tried.append(found)
                break
        else:
            return found
    name = max(tried, key=lambda each: each.coverage).setting
    return measure(name, candidates[name], truth, size, range(runs))


def _stratifications(votes: Votes, chance: NDArray) -> Iterator[tuple[str, NDArray]]:
    ayes, sources = votes.flagged.sum(axis=1), votes.flagged.shape[1]
    for bands in (1, 3, 6):
        strata = ayes * bands
        for count in np.unique(ayes):
            strata[ayes == count] += (_ranks(chance[ayes == count]) * bands).astype(int)
        yield f"stratified by votes × {bands}", strata
    if sources > 1:
        pattern = votes.flagged @ 2 ** np.arange(sources)
        is_common = np.bincount(pattern)[pattern] >= 0.005 * len(pattern)
        yield "stratified by who voted", np.where(is_common, pattern, 2**sources)


def _doubt(chance: NDArray, floor: float) -> NDArray:
    """The standard deviation of a label with this chance, with the share `floor` of its total spread evenly."""
    deviation = np.sqrt(chance * (1 - chance)) + 1e-9
    return floor + (1 - floor) * deviation / deviation.mean()


def _ranks(values: NDArray) -> NDArray:
    """Between 0 and 1, and the same for ties."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[which] / len(values)


def _independent(columns: NDArray) -> NDArray:
    """Without the columns that the earlier ones determine, which GLIDE refuses."""
    covariance, kept = np.atleast_2d(np.cov(columns, rowvar=False)), []
    for column in range(len(covariance)):
        if np.linalg.matrix_rank(covariance[np.ix_([*kept, column], [*kept, column])], tol=1e-10) > len(kept):
            kept.append(column)
    return columns[:, kept]


def main() -> None:
    family, size, runs = sys.argv[1:]
    votes = Votes(**np.load(io.BytesIO(sys.stdin.buffer.read())))
    warnings.simplefilter("ignore")
    candidates = uniform_designs(votes) if family == "uniform" else designs(votes)
    print(json.dumps(best(candidates, votes.human.mean(), int(size), int(runs))))


if __name__ == "__main__":
    main()
