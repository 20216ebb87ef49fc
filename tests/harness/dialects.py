"""Make dbt on DuckDB write another warehouse's SQL, and translate each statement back to run it.

A build's statements depend on what its earlier ones return, so they can only be seen by running it.
"""

import contextlib
import re

import pytest
import sqlglot
from dbt.adapters.base.relation import BaseRelation
from dbt.adapters.duckdb import DuckDBAdapter, DuckDBConnectionManager
from dbt.context.providers import BaseDatabaseWrapper
from sqlglot import exp

from dbt_labelcert.bridge import Bridge

PREFIXES = {"snowflake": ["snowflake"], "databricks": ["databricks", "spark"]}
_ADAPTERS_OWN = re.compile(
    r"\s*(/\*.*?\*/)?\s*(begin|commit|alter|drop|create schema|describe)\b|.*(information_schema|duckdb_\w+\()",
    re.IGNORECASE | re.DOTALL,
)


@contextlib.contextmanager
def speaking(dialect):
    """Yields the list of the statements sent so far."""
    statements = []
    add_query, bridge_init = DuckDBConnectionManager.add_query, Bridge.__init__

    def translated(manager, sql, *arguments, **options):
        if not _ADAPTERS_OWN.match(sql):
            statements.append(sql)
            (statement,) = filter(None, sqlglot.parse(sql, dialect))
            sql = statement.transform(for_duckdb).sql("duckdb")
        return add_query(manager, sql, *arguments, **options)

    def init(bridge, adapter):
        bridge_init(bridge, adapter)
        bridge._dialect = dialect

    prefixes = [*PREFIXES[dialect], "duckdb", "default"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BaseDatabaseWrapper, "_get_adapter_macro_prefixes", lambda _: prefixes)
        patch.setattr(BaseRelation, "quoted", lambda _, name: name)
        patch.setattr(DuckDBAdapter, "quote", staticmethod(lambda name: exp.to_identifier(name, True).sql(dialect)))
        patch.setattr(DuckDBConnectionManager, "add_query", translated)
        patch.setattr(Bridge, "__init__", init)
        yield statements


def for_duckdb(node):
    """The few constructs that sqlglot does not translate."""
    if isinstance(node, exp.FarmFingerprint) or _is_call(node, "xxhash64"):
        return exp.Anonymous(this="hash", expressions=node.expressions)
    return hex_to_number(node)


def hex_to_number(node):
    if isinstance(node, exp.ToNumber) and node.text("format") == "X" * 13:
        digits = node.this
    elif _is_call(node, "conv"):
        digits = node.expressions[0]
    else:
        return node
    return exp.cast(exp.DPipe(this=exp.Literal.string("0x"), expression=digits), "bigint")


def _is_call(node, name):
    return isinstance(node, exp.Anonymous) and node.name.lower() == name
