"""What many replays come to."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from statistics import fmean
from typing import Any

from labelcert.contracts.outcome import Row
from labelcert.engine.settings import Settings
from labelcert.simulation.dataset import Dataset
from labelcert.simulation.replay import Replay


def simulate(settings: Settings, dataset: Dataset, runs: int, progress: Callable[[range], Iterable[int]] = iter) -> Row:
    """Play the loop `runs` times. The first run has the order that `dbt build` would have, and the rest other seeds.

    `results` has an entry for each contract and period.
    """
    settings = dataset.checked(settings)
    if not any(contract.is_sequential for contract in settings.contracts):  # a fixed sample ends the same in one batch
        settings = settings.model_copy(update={"queue_size": settings.budget})
    statuses: defaultdict[Any, Counter[str]] = defaultdict(Counter)
    measures, answers = defaultdict(list), 0
    warnings: dict[str, None] = {}
    reasons: dict[tuple[str, str | None], str] = {}
    for run in progress(range(runs)):
        replay = Replay(settings.model_copy(update={"seed": f"{settings.seed} {run}"} if run else {}), dataset)
        for test, played in replay.play_periods().played():
            statuses[test.contract, test.period][played.status] += 1
            measures[test.contract, test.period].append(test.contract.measures(played))
        answers += len(replay.answers)
        warnings |= dict.fromkeys(replay.warnings)
        reasons = reasons or {(c.contract_id, c.period): c.reason for c in replay.last_build.decisions.certificates}
    results = [
        {"contract_id": contract.id, "period": period, "kind": contract.kind, "statuses": dict(counted)}
        | {"first_reason": reasons[contract.id, period]}
        | _means(measures[contract, period])
        for (contract, period), counted in statuses.items()
    ]
    return {"runs": runs, "mean_labels": answers / runs, "warnings": list(warnings), "results": results}


def _means(runs: list[Any]) -> Any:
    return (
        {name: _means([run[name] for run in runs]) for name in runs[0]} if isinstance(runs[0], Mapping) else fmean(runs)
    )
