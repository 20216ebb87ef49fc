"""The SQL for Snowflake and Databricks, neither of which runs here.

Each statement of real builds is parsed in the dialect, checked for what sqlglot lets through but the warehouse refuses,
and translated to run on DuckDB.
"""

import pytest
import sqlglot
from harness import chat
from harness.dialects import speaking
from harness.project import Project
from harness.tour import branches_missed, tour
from sqlglot import exp

DIALECTS = ("snowflake", "databricks")
TYPES = {
    "snowflake": "bigint boolean double numeric string timestamp",
    "databricks": "array bigint boolean double numeric string timestamp",
}
# The warehouse's own functions that sqlglot does not know.
FUNCTIONS = {
    "snowflake": "as_array as_double hash",
    "databricks": "btrim conv from_json xxhash64",
}
# The reserved words that could be taken for a name.
RESERVED = {
    "snowflake": "check column connect current following increment minus of qualify regexp revoke row rows sample "
    "start trigger unique values",
    "databricks": "anti except lateral minus semi",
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


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_statement_of_a_build_is_valid_and_gives_the_same_tables(dialect, on_duckdb, tmp_path):
    with speaking(dialect) as statements:
        tables = tour(Project(tmp_path))
    assert branches_missed(statements) == []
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
    ],
)
def test_a_fault_is_found(dialect, sql, fault):
    assert list(faults(sql, dialect)) == [fault]


def test_a_build_fails_on_sql_of_another_dialect(tmp_path):
    project = Project(tmp_path)
    project.models["mine.sql"] = 'select "a" + 1 as b from (select 1 as a) as t'  # a string on Databricks
    project.build("--select", "mine")
    with speaking("databricks"):
        assert "mine" in project.refusal("--select", "mine")
