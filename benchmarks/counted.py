"""`dbt build` in the current folder. Prints each statement that reaches the driver on a line of its own."""

import re
import sys

import psycopg2
from dbt.adapters.duckdb.environments.local import DuckDBCursorWrapper
from dbt.cli.main import dbtRunner

sent: list[str] = []
duckdb_execute, postgres_connect = DuckDBCursorWrapper.execute, psycopg2.connect


def execute(cursor: DuckDBCursorWrapper, sql: str, bindings: object = None) -> object:
    sent.append(sql)
    return duckdb_execute(cursor, sql, bindings)


class Cursor(psycopg2.extensions.cursor):
    def execute(self, sql: str, bindings: object = None) -> None:
        sent.append(sql)
        super().execute(sql, bindings)


if __name__ == "__main__":
    DuckDBCursorWrapper.execute = execute
    psycopg2.connect = lambda *arguments, **options: postgres_connect(*arguments, cursor_factory=Cursor, **options)
    if not dbtRunner().invoke(["build", "--quiet"]).success:
        sys.exit(1)
    for sql in sent:
        print(" ".join(re.sub(r"/\*.*?\*/", "", sql, flags=re.DOTALL).split()))
