"""The Python API. docs/python.md is its manual."""

import warnings
from collections.abc import Mapping, Sequence
from html import escape
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

import narwhals.stable.v2 as nw

from labelcert import checks
from labelcert.confidences import ranks
from labelcert.engine.settings import PREFIX, Settings, parse_settings
from labelcert.errors import InputError
from labelcert.memory import storage
from labelcert.memory.build import Build, Ledgers
from labelcert.memory.columns import Columns
from labelcert.memory.inputs import TABLES, InputTables
from labelcert.memory.results import Results
from labelcert.memory.values import as_json
from labelcert.words import counted

_TYPES = {
    "string": (nw.String(), None),
    "bigint": (nw.Int64(), "Int64"),
    "double": (nw.Float64(), "float64"),
    "boolean": (nw.Boolean(), "boolean"),
    "timestamp": (nw.Datetime(), "datetime64[us]"),
}
"""Each `data_type` in Narwhals, and in pandas, whose plain integers and booleans cannot be missing."""


class Study:
    """labelcert's loop on tables in memory. It asks for the same items as `dbt build`, and gives the same tables.

    Tables are pandas, Polars or Arrow ones, or lists of dicts. The keywords are the package's vars without their
    prefix. Making a study is a build, and so is each method that changes it. One that raises changes nothing.

    >>> predictions = [{"item_id": number, "source": "llm", "label": "spam"} for number in range(1000)]
    >>> study = Study(predictions, [{"id": "accuracy", "kind": "selective_risk", "error": 0.1}])
    >>> answer = {"annotator_id": "a", "label": "spam", "is_blind": True}
    >>> study.add_answers([row | answer for row in study.table("queue")])
    >>> study.table("certificates")[0]["status"]
    'met'
    """

    def __init__(self, predictions: Any, contracts: Sequence[Mapping[str, Any]], items: Any = None, **settings: Any):
        self._variables: Mapping[str, Any] = {}
        self._library: str | None = None
        self._build: Build | None = None
        self.update(predictions=predictions, contracts=contracts, items=items, **settings)

    def table(self, name: str) -> Any:
        """Any table of docs/tables.md, without its prefix, in the library that the predictions came in."""
        name = name.removeprefix(PREFIX)
        if self._library is None:
            return self._results.rows(name)
        columns, types = self._results.columns(name), self._results.types(name)
        if self._library == "pandas":
            dtypes = {column: _TYPES[kind][1] for column, kind in types.items() if kind and _TYPES[kind][1]}
            frame = import_module("pandas").DataFrame(columns, dtype=object).astype(dtypes)
            inferred = [column for column, kind in types.items() if kind or None not in columns[column]]
            return frame.assign(**frame[inferred].infer_objects())  # a gap would turn the user's integers to floats
        schema = {column: _TYPES[kind][0] if kind else None for column, kind in types.items()}
        return nw.from_dict(columns, schema, backend=self._library).to_native()  # type: ignore[arg-type]

    def add_answers(self, answers: Any) -> None:
        """Add rows to the human labels, and build."""
        before = len(self._tables.human_labels)
        self._rebuild(self._variables, self._tables.adding(human_labels=answers))
        if strays := self._tables.predictions.lacking(each.item_id for each in self._tables.human_labels[before:]):
            _warn(f"the predictions lack {counted(len(strays), 'answered item')}, such as '{strays[0]}'")

    def add_predictions(self, predictions: Any, items: Any = None, probabilities: Any = None) -> None:
        """Add rows to the predictions, and to the tables that go with them, and build."""
        predictions = None if predictions is None else _predictions(predictions, self._variables)
        more = self._tables.adding(predictions=predictions, items=items, probabilities=probabilities)
        self._rebuild(self._variables, more)

    def update(self, **changes: Any) -> None:
        """Change settings or replace whole tables, and build. The frames, first answers and looks are kept."""
        for name in changes.keys() - {*TABLES, *Settings.model_fields}:
            raise InputError(f"unknown setting '{name}'; {checks.nearest(name, [*TABLES, *Settings.model_fields])}")
        tables, library = {name: changes.pop(name) for name in TABLES if name in changes}, self._library
        variables = {**self._variables, **as_json(changes)}
        if "predictions" in tables:
            tables["predictions"] = _predictions(tables["predictions"], variables)
            library = tables["predictions"].library
        elif (before := _ranks(self._variables)) and not before.items() <= _ranks(variables).items():
            raise InputError(
                "a study keeps only the ranks of the words; give `predictions` with a new confidence_order"
            )
        self._rebuild(variables, self._tables.replacing(**tables))
        self._library = library

    def save(self, path: str | PathLike[str]) -> None:
        """Write the settings, the input tables and the ledgers to one file."""
        assert self._build
        storage.save(storage.SavedStudy(self._variables, self._library, self._tables, self._build.ledgers), Path(path))

    @classmethod
    def open(cls, path: str | PathLike[str]) -> "Study":
        """The study as it was saved, with the looks that it has spent."""
        study, saved = cls.__new__(cls), storage.load(Path(path))
        study._build, study._library = None, saved.library
        study._rebuild(saved.variables, saved.tables, saved.ledgers)
        return study

    @property
    def _tables(self) -> InputTables:
        return self._build.given if self._build else InputTables()

    def _rebuild(self, variables: Mapping[str, Any], tables: InputTables, ledgers: Ledgers | None = None) -> None:
        settings = parse_settings({PREFIX + name: value for name, value in variables.items()})
        build = self._build.again(settings, tables) if self._build else Build(settings, tables, ledgers, warn=_warn)
        self._build, self._variables = build.settled(), variables
        self._results = Results(self._build)

    def _summary(self) -> tuple[str, list[tuple[str, str, str, str]]]:
        """The size of the queue, and each contract's latest certificate."""
        assert self._build
        decisions = self._build.decisions
        return f"Study with {counted(len(decisions.open_requests), 'item')} in the queue", [
            (each.contract_id, each.period, each.status, " ".join(filter(None, [each.statement, each.reason])))
            for each in decisions.certificates
            if decisions.latest[each.contract_id] == each.period
        ]

    def __repr__(self) -> str:
        title, rows = self._summary()
        return "\n".join([title, *("{} ({}): {}. {}".format(*row) for row in rows)])

    def _repr_html_(self) -> str:
        title, rows = self._summary()

        def line(tag: str, cells: Sequence[str]) -> str:
            return "".join(f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in cells)

        lines = [line("th", ("Contract", "Period", "Status", "Finding")), *(line("td", row) for row in rows)]
        return f"<table><caption>{title}</caption>{''.join(f'<tr>{each}</tr>' for each in lines)}</table>"


def _ranks(variables: Mapping[str, Any]) -> dict[str, str]:
    return ranks(
        checks.parse(Settings, {"confidence_order": variables.get("confidence_order")}, PREFIX).confidence_order
    )


def _predictions(table: Any, variables: Mapping[str, Any]) -> Columns:
    columns = table if isinstance(table, Columns) else Columns("labelcert_predictions", table)
    return columns.with_responses_read().with_words("confidence", _ranks(variables))


def _warn(message: str) -> None:
    warnings.warn(f"labelcert: {message}", stacklevel=2)
