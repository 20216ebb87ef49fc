"""A build's result tables, each computed when it is asked for."""

import runpy
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from typing import Any

from labelcert import checks, dbt_files
from labelcert.contracts import diagnostics
from labelcert.contracts.outcome import Row
from labelcert.contracts.rows import as_rows
from labelcert.engine.decisions import Decisions
from labelcert.engine.design import decided_test, sampled_items
from labelcert.engine.records import SampledItem
from labelcert.engine.session import Session, Table
from labelcert.engine.settings import PREFIX
from labelcert.engine.tier import Tier
from labelcert.errors import InputError
from labelcert.memory import item_tables
from labelcert.memory.build import Build
from labelcert.memory.tables import Lookup, Records
from labelcert.memory.versions import CAVEAT


class DecidedTables:
    """The tables that follow from the decisions. It runs the package's own Python models, as their `dbt` argument."""

    def __init__(self, session: Session, models: Mapping[str, Table], decisions: Decisions) -> None:
        self._session, self._working, self._decisions = session, models, decisions
        self._rows: dict[str, list[Row]] = {}

    def config(self, **_: Any) -> None:
        """Nothing is materialized."""

    def ref(self, model: str) -> Table | None:
        """None for a model that is named only to be built first."""
        return self._models.get(model.removeprefix(PREFIX))

    def rows(self, name: str) -> list[Row]:
        if name not in self._rows:
            own = {
                "certificates": self._decisions.certificate_rows,
                "sample": self._sample,
                "confusion": self._confusion,
            }
            rows = own[name]() if name in own else _python_model(name)(self, self._session)
            columns = dbt_files.column_types(PREFIX + name)
            self._rows[name] = [{column: row.get(column) for column in columns} for row in rows]
        return self._rows[name]

    @cached_property
    def _samples(self) -> dict[Tier, list[SampledItem]]:
        return {tier: sampled_items(tier.evaluation) if tier.evaluation else [] for tier in self._decisions.tiers}

    @cached_property
    def _models(self) -> dict[str, Table]:
        tests = [decided_test(tier, sample) for tier, sample in self._samples.items()]
        sample = [item for own in self._samples.values() for item in own]
        return {**self._working, "int_decisions": Lookup(lambda _: tests), "sample": Records(sample)}

    def _sample(self) -> list[Row]:
        return [item._asdict() for own in self._samples.values() for item in own]

    def _confusion(self) -> list[Row]:
        return [
            {"contract_id": test.contract.id, "task": test.task, "period": test.period, "source": test.source_name}
            | pair
            for tier in self._decisions.tiers
            if tier.evaluation and tier.stands_for_frame
            for test, evidence in [(tier.test, tier.evaluation.inputs.evidence)]
            for pair in diagnostics.confusion_rows(
                evidence.cells, evidence.pool, tier.outcome.sample, test.contract.confidence
            )
        ]


class Results:
    def __init__(self, build: Build) -> None:
        self._build, self._decided = build, DecidedTables(build.session, build.models, build.decisions)

    def rows(self, name: str) -> list[Row]:
        return as_rows(self.columns(name))

    def types(self, name: str) -> dict[str, str | None]:
        """The table's columns, each with its `data_type`. The queue's own columns have none."""
        if name not in table_names():
            raise InputError(f"there is no table '{name}'; {checks.nearest(name, table_names())}")
        types: list[tuple[str, str | None]] = list(dbt_files.column_types(PREFIX + name).items())
        if name == "queue":
            types[3:3] = [(column, None) for column in self._build.session.settings.queue_columns]
        return dict(types)

    def columns(self, name: str) -> dict[str, list[Any]]:
        build = self._build
        columns: dict[str, list[Any]] = {column: [] for column in self.types(name)}
        if name in _IN_BLOCKS:
            for block in _IN_BLOCKS[name](build):
                for column, values in columns.items():
                    own = block[column]
                    values += own if isinstance(own, list) else [own] * len(block["item_id"])
            return columns
        rows = list(_IN_ROWS[name](build) if name in _IN_ROWS else self._decided.rows(name))
        return {column: [row.get(column) for row in rows] for column in columns}


_UNCERTIFIED = {"is_certified": False, "caveat": CAVEAT}
_IN_BLOCKS = {"labels": item_tables.labels, "escalations": item_tables.escalations}
_IN_ROWS: dict[str, Callable[[Build], Iterable[Row]]] = {
    "queue": item_tables.queue,
    "excluded_answers": item_tables.excluded_answers,
    "certificate_history": lambda build: (each._asdict() for each in build.ledgers.history),
    "versions": lambda build: (each._asdict() | _UNCERTIFIED for each in build.versions()),
}


@cache
def table_names() -> list[str]:
    in_python = (path.stem.removeprefix(PREFIX) for path in dbt_files.model_files("results/*.py"))
    return sorted([*_IN_BLOCKS, *_IN_ROWS, "certificates", "sample", "confusion", *in_python])


@cache
def _python_model(name: str) -> Any:
    (path,) = dbt_files.model_files(f"results/{PREFIX}{name}.py")
    return runpy.run_path(str(path))["model"]
