"""A stand-in for BigQuery's client, under the real dbt-bigquery. It has no credentials, and opens no socket.

ZetaSQL checks each statement and gives the types of its columns. sqlglot then translates it, and DuckDB runs it.
"""

import contextlib
import threading
from decimal import Decimal
from types import SimpleNamespace
from unittest import mock

import duckdb
import sqlglot
from dbt.adapters.bigquery import connections
from google.api_core.exceptions import BadRequest, NotFound
from google.cloud import bigquery
from sqlglot import exp
from zetasql.core.exceptions import ServerError

from harness.dialects import for_duckdb
from harness.zetasql import analyse

PROJECT = "acme-prod-4a2b"
"""Without backticks, this name is a syntax error."""
MAX_CHARACTERS = 1024 * 1024

_API_TYPES = {"INT64": "INTEGER", "DOUBLE": "FLOAT", "BOOL": "BOOLEAN"}
_PYTHON_TYPES = {"INT64": int, "DOUBLE": float, "NUMERIC": Decimal}


class Rows(list):
    def __init__(self, columns, rows):
        self.schema = _schema(columns)
        places = {name: place for place, (name, _) in enumerate(columns)}
        super().__init__(bigquery.Row(tuple(map(_typed, row, columns)), places) for row in rows)


class Client:
    """One project. As on BigQuery, each statement commits by itself."""

    def __init__(self, dataset):
        self.statements = []
        self._dataset = dataset
        self._tables = {}
        self._one_at_a_time = threading.Lock()
        self._database = duckdb.connect()
        self._database.execute(f"""set timezone = 'UTC'; attach ':memory:' as "{PROJECT}" """)
        self._database.execute(f'use "{PROJECT}"; create schema {dataset}')

    def close(self):
        pass

    def list_datasets(self, **_):
        return [bigquery.DatasetReference(PROJECT, self._dataset)]

    def list_routines(self, dataset):
        return []

    def get_routine(self, reference):
        raise NotFound(f"Not found: Routine {reference}")

    def list_tables(self, dataset, **_):
        return [self.get_table(".".join(path)) for path in self._tables if path[1] == dataset.dataset_id]

    def get_table(self, reference):
        path = tuple(str(reference).split("."))
        if path not in self._tables:
            raise NotFound(f"Not found: Table {reference}")
        kind, columns = self._tables[path]
        resource = bigquery.Table(reference, _schema(columns)).to_api_repr()
        return bigquery.Table.from_api_repr(resource | {"type": kind})

    def query(self, query, **_):
        self.statements.append(query)
        try:
            with self._one_at_a_time:
                rows = self._run(query)
        except (ServerError, ValueError) as error:
            raise BadRequest(str(error), errors=[{"message": str(error)}]) from None
        statistics = ("statement_type", "location", "job_id", "total_bytes_processed", "total_bytes_billed")
        return SimpleNamespace(result=lambda **_: rows, project=PROJECT, slot_millis=0, **dict.fromkeys(statistics))

    def names(self):
        return {path[-1] for path in self._tables}

    def check(self, sql):
        """A valid statement's columns."""
        if len(sql) > MAX_CHARACTERS:
            raise ValueError(f"The query is too large: {len(sql)} characters")
        return analyse(sql, tuple((path, columns) for path, (_, columns) in self._tables.items() if path[-1] in sql))

    def _run(self, sql):
        columns = self.check(sql)
        (statement,) = filter(None, sqlglot.parse(sql, "bigquery"))
        _check_joins(statement)
        if isinstance(statement, exp.Create):
            statement.set("properties", None)
        cursor = self._database.execute(statement.transform(for_duckdb, copy=False).sql("duckdb", copy=False))
        if isinstance(statement, exp.Create):
            self._tables[_path(statement)] = statement.kind, columns
        elif isinstance(statement, exp.Drop):
            self._tables.pop(_path(statement), None)
        return Rows(columns, cursor.fetchall()) if isinstance(statement, exp.Query) else Rows((), ())


@contextlib.contextmanager
def standing_in(dataset):
    """Yields the client that dbt-bigquery then gets for every connection."""
    client = Client(dataset)
    with mock.patch.object(connections, "create_bigquery_client", lambda credentials: client):
        yield client


def _check_joins(statement):
    """BigQuery's planner refuses this, after ZetaSQL has let it through."""
    for join in statement.find_all(exp.Join):
        if join.side and "on" in join.args and not join.args["on"].find(exp.Column):
            raise ValueError("An outer join needs a condition on the columns of both sides")


def _path(statement):
    table = statement.find(exp.Table)
    return table.catalog or PROJECT, table.db, table.name


def _schema(columns):
    return [bigquery.SchemaField(name, _API_TYPES.get(kind, kind)) for name, kind in columns]


def _typed(value, column):
    kind = _PYTHON_TYPES.get(column[1])
    return kind(value) if kind and value is not None else value
