"""The SQL for Snowflake, BigQuery and Databricks, none of which runs here.

Each statement of real builds is parsed in the dialect, checked for what sqlglot lets through but the warehouse refuses,
and translated to run on DuckDB.
"""

import pytest
import sqlglot
from harness import chat
from harness.dialects import speaking
from harness.project import Project
from harness.tour import tour
from sqlglot import exp

DIALECTS = ("snowflake", "bigquery", "databricks")
TYPES = {
    "snowflake": "bigint boolean double numeric string timestamp",
    # `record` is the name of a column. sqlglot reads it as a type of legacy SQL, but GoogleSQL does not reserve it.
    "bigquery": "array bigint boolean float64 int64 numeric record string struct timestamp",
    "databricks": "array bigint boolean double numeric string timestamp",
}
# The warehouse's own functions that sqlglot does not know.
FUNCTIONS = {
    "snowflake": "as_array as_double hash",
    "bigquery": "",
    "databricks": "btrim conv from_json xxhash64",
}
# The reserved words that could be taken for a name.
RESERVED = {
    "snowflake": "check column connect current following increment minus of qualify regexp revoke row rows sample "
    "start trigger unique values",
    "bigquery": "at contains current default define enum exclude following groups hash ignore lookup merge new no of "
    "partition preceding proto qualify range respect rows treat unbounded window within",
    "databricks": "anti except lateral minus semi",
}
# Text that only one branch of the package's SQL writes.
BRANCHES = {
    "first freeze": "as random_number",
    "duplicates": "min(label) as label, min(confidence) as confidence",
    "drift": "full outer join live",
    "segments and weights": "as is_ambiguous",
    "cascade": "as left_over",
    "earlier answers": "as every_answer",
    "a kept order": "as donors",
    "labelled items": "in (select answered_ids.item_id",
    "left-out annotators": "annotator_id in ('d')",
    "external sample": "frames.content_key as pool_key",
    "queue columns": "items.labelcert_task",
    "gold": ".gold",
    "closed periods": ">= '2026-01-01'",
    "the gate": "below min_coverage",
    "erasing": "labelcert-erased-",
}


@pytest.fixture(scope="module")
def on_duckdb(tmp_path_factory):
    return tour(Project(tmp_path_factory.mktemp("tour")))


def faults(sql, dialect):
    (statement,) = filter(None, sqlglot.parse(sql, dialect))
    if isinstance(statement, exp.Command):
        yield "not parsed"
    type_tokens = sqlglot.Parser.TYPE_TOKENS - {sqlglot.TokenType.NULL, sqlglot.TokenType.UNION}
    for token in sqlglot.tokenize(sql, dialect):
        if token.token_type in type_tokens and token.text.lower() not in TYPES[dialect].split():
            yield f"type {token.text}"
    for node in statement.walk():
        if isinstance(node, exp.Anonymous) and node.name.lower() not in FUNCTIONS[dialect].split():
            yield f"function {node.name}"
        if isinstance(node, exp.Identifier) and not node.quoted and node.name.lower() in RESERVED[dialect].split():
            yield f"reserved word {node.name}"
        if dialect == "bigquery":
            yield from bigquery_faults(node)


def bigquery_faults(node):
    if isinstance(node, exp.Cast) and node.to.find(exp.DataTypeParam):
        yield "cast to a type with parameters"
    if isinstance(node, exp.Join) and node.side and not node.args.get("on", exp.true()).find(exp.Column):
        yield "outer join on no column"
    if isinstance(node, exp.Having):
        aggregates = {column.alias for column in node.parent.expressions if column.find(exp.AggFunc)}
        if not node.parent.args.get("group") and not aggregates:
            yield "having without aggregation"
        for aggregate in node.find_all(exp.AggFunc):
            for column in aggregate.find_all(exp.Column):
                if not column.table and column.name in aggregates:
                    yield f"{column.name} means the aggregate of that name"


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_statement_of_a_build_is_valid_and_gives_the_same_tables(dialect, on_duckdb, tmp_path):
    with speaking(dialect) as statements:
        tables = tour(Project(tmp_path))
    assert [name for name, text in BRANCHES.items() if not any(text in sql for sql in statements)] == []
    assert {fault: sql for sql in set(statements) for fault in faults(sql, dialect)} == {}
    for name, rows in tables.items():
        assert rows == on_duckdb[name], name


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_chat_macros_are_valid(dialect, tmp_path):
    project = Project(tmp_path)
    project.models["replies.sql"] = (
        chat.MODEL + "cross join ({{ labelcert.majority_vote('runs') }}) as votes "
        "where {{ labelcert.score_label('p', ['a', 'b']) }} = 'a' and {{ labelcert.score_confidence('p') }} > 0"
    )
    with speaking(dialect):
        (compiled,) = project.dbt("compile", "--select", "replies").result
    assert "json_extract_string" not in compiled.node.compiled_code  # DuckDB's
    assert list(faults(compiled.node.compiled_code, dialect)) == []


@pytest.mark.parametrize(
    ("dialect", "sql", "fault"),
    [
        ("snowflake", "select 1 as sample", "reserved word sample"),
        ("snowflake", "select xxhash64(a) from t", "function xxhash64"),
        ("databricks", "select cast(a as text) from t", "type text"),
        ("bigquery", "select cast(a as double) from t", "type double"),
        ("bigquery", "select cast(a as numeric(38, 9)) from t", "cast to a type with parameters"),
        ("bigquery", "select 'none' from t having count(*) = 0", "having without aggregation"),
        ("bigquery", "select min(a) as a from t having max(a) > 1", "a means the aggregate of that name"),
        ("bigquery", "select a from t left join u on 1 = 1", "outer join on no column"),
    ],
)
def test_a_fault_is_found(dialect, sql, fault):
    assert list(faults(sql, dialect)) == [fault]


def test_a_build_fails_on_sql_of_another_dialect(tmp_path):
    project = Project(tmp_path)
    project.models["mine.sql"] = 'select "a" + 1 as b from (select 1 as a) as t'  # a string on BigQuery
    project.build("--select", "mine")
    with speaking("bigquery"):
        assert "mine" in project.refusal("--select", "mine")
