"""dbt-snowflake on the fakesnow emulator gives DuckDB's results. `scripts/test-snowflake` installs and runs this."""

import io

import pytest
from harness.tour import ODD, tour

from dbt_labelcert.literals import selects

pytest.importorskip("fakesnow", reason="run scripts/test-snowflake")


def test_every_branch_gives_the_same_tables_as_on_duckdb(new_project):
    expected = tour(new_project("duckdb"))
    for name, rows in tour(new_project("snowflake")).items():
        assert rows == expected[name], name


@pytest.mark.parametrize("text", [ODD, "\\", "\\';", "';\n-- x", "a\r\n!set x\n"])
def test_the_connector_neither_splits_nor_changes_a_statement_at_users_text(text):
    from snowflake.connector.util_text import split_statements

    (sql,) = selects([{"label": text}, {"label": ";"}], {"label": "string"}, "snowflake")
    assert [part for part, _ in split_statements(io.StringIO(sql))] == [sql]
