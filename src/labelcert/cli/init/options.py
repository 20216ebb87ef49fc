"""The options of `labelcert init`, and the vars that they come to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from labelcert import checks
from labelcert.cli.files.options import PredictionOptions
from labelcert.cli.init.columns import Shown
from labelcert.cli.init.tasks import declared_tasks
from labelcert.cli.report import Row
from labelcert.engine.settings import parse_settings
from labelcert.errors import InputError


@dataclass(frozen=True)
class InitOptions:
    predictions: str | None
    items: str | None
    reading: PredictionOptions
    show: Sequence[str]
    source: str | None
    error: float
    budget: int
    queue_size: int | None
    beside: bool | None
    package: str | None
    revision: str | None
    encoding: str


@dataclass(frozen=True)
class InputTables:
    """What is known of the predictions and the items."""

    predictions: str
    """Jinja that names the table, such as `ref('predictions')`."""
    items: str
    columns: Collection[str]
    sources: Mapping[tuple[str | None, str], int]
    """The number of labels by task and source."""
    labels: Mapping[tuple[str | None, str], int]
    """The number of different items by task and label."""
    shown: Shown
    files: Mapping[str, str] = field(default_factory=dict)
    """Files to add to the project."""
    notes: Sequence[str] = ()
    is_snapshot: bool = False
    """Whether the newest period is complete too."""


def project_vars(options: InitOptions, inputs: InputTables) -> tuple[Row, list[str]]:
    """The package's vars, checked, and what was chosen for the user."""
    contracts, notes = _contracts(options, inputs.sources)
    variables: Row = {"labelcert_predictions": f"{{{{ {inputs.predictions} }}}}"}
    variables["labelcert_items"] = f"{{{{ {inputs.items} }}}}"
    variables["labelcert_queue_columns"] = inputs.shown.columns
    variables["labelcert_budget"] = options.budget
    if options.queue_size is not None:
        variables["labelcert_queue_size"] = options.queue_size
    if "period" in inputs.columns:
        variables["labelcert_periods_complete"] = inputs.is_snapshot
        if not inputs.is_snapshot:
            notes.append("The newest period counts as still filling, until labelcert_periods_complete is true.")
    variables["labelcert_contracts"] = contracts
    if options.reading.order:
        variables["labelcert_confidence_order"] = options.reading.order
    if inputs.labels or options.reading.declared:
        variables["labelcert_tasks"], chosen = declared_tasks(inputs.labels, options.reading.declared)
        notes += chosen
    parse_settings(variables)
    if inputs.sources and "confidence" not in inputs.columns:
        notes.append(
            "There is no confidence column, so all machine labels are kept or none. If one has another name, start "
            "again with --column confidence=YOURS. The macro labelcert.majority_vote makes one from repeated runs."
        )
    return variables, notes


def _contracts(options: InitOptions, sources: Mapping[tuple[str | None, str], int]) -> tuple[list[Row], list[str]]:
    """For each task, contracts on the source that labelled most."""
    names = sorted({source for _, source in sources})
    if options.source and names and options.source not in names:
        raise InputError(f"the predictions have no source '{options.source}'; {checks.nearest(options.source, names)}")
    chosen: dict[str | None, str | None] = {}
    for task, source in sorted(sources, key=lambda pair: (-sources[pair], pair[1])):
        if options.source in (None, source):
            chosen.setdefault(task, source)
    contracts = [
        {"id": f"{task}_{name}" if len(chosen) > 1 else name, "kind": kind}
        | {key: value for key, value in (("task", task), ("source", source)) if value is not None}
        | settings
        for task, source in sorted(chosen.items(), key=str) or [(None, options.source)]
        for name, kind, settings in (
            ("accuracy", "selective_risk", {"error": options.error, "confidence": 0.9}),
            ("rates", "ppi", {"confidence": 0.9}),
        )
    ]
    if len(names) < 2 or options.source:
        return contracts, []
    picked = checks.listed(sorted({source for source in chosen.values() if source}))
    return contracts, [
        f"Of the sources {checks.listed(names)}, the contracts test {picked}; change `source` for another."
    ]
