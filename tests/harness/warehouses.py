"""The warehouses that tests build on. Each gives a dbt profile, and loads and reads tables."""

import contextlib
import os
import uuid
from unittest import mock

import duckdb

from dbt_labelcert.literals import selects


class Warehouse:
    schema = "main"
    types = {str: "string", int: "bigint", float: "double", bool: "boolean"}  # noqa: RUF012

    def load(self, name, rows, types=None):
        """Replace a table. Column types follow the values, unless `types` gives them as Python types."""
        columns = dict.fromkeys(key for row in rows for key in row)
        seen = {key: next((type(row[key]) for row in rows if row.get(key) is not None), str) for key in columns}
        native = {key: self.types[kind] for key, kind in (seen | (types or {})).items()}
        self.drop(name)
        self.execute(
            f"create table {self.schema}.{name} ({', '.join(f'{key} {kind}' for key, kind in native.items())})"
        )
        for select in selects(rows, native, self.name):
            self.execute(f"insert into {self.schema}.{name} {select}")

    def drop(self, name):
        self.execute(f"drop table if exists {self.schema}.{name} cascade")

    def rows(self, sql):
        names, rows = self.execute(sql)
        return [dict(zip((name.lower() for name in names), row, strict=True)) for row in rows]

    def close(self):
        pass


class DuckDB(Warehouse):
    name = "duckdb"

    def __init__(self, folder):
        self.path = str(folder / "warehouse.duckdb")
        self.profile = {"type": "duckdb", "path": self.path}

    def execute(self, sql):
        with duckdb.connect(self.path) as connection:
            cursor = connection.execute(sql)
            return [column[0] for column in cursor.description], cursor.fetchall()


class Postgres(Warehouse):
    """A server on loopback, as `scripts/with-postgres` starts one."""

    name = "postgres"
    types = Warehouse.types | {str: "text", float: "double precision"}

    def __init__(self, folder):
        import psycopg2

        self.schema = f"test_{uuid.uuid4().hex[:12]}"
        login = {"host": "127.0.0.1", "port": int(os.environ["LABELCERT_POSTGRES_PORT"]), "user": "analyst",
                 "password": "", "dbname": "warehouse"}  # fmt: skip
        self.profile = {"type": "postgres", "schema": self.schema, **login}
        self.connection = psycopg2.connect(**login, options=f"-c search_path={self.schema}")
        self.connection.autocommit = True
        self.execute(f"create schema {self.schema}")

    def execute(self, sql):
        with self.connection.cursor() as cursor:
            cursor.execute(sql)
            return ([column[0] for column in cursor.description], cursor.fetchall()) if cursor.description else ([], [])

    def close(self):
        self.execute(f"drop schema {self.schema} cascade")
        self.connection.close()


class Spark(Warehouse):
    """A session in this process, which dbt-spark's `session` method joins."""

    name = "spark"
    is_for_small_jobs = True

    def __init__(self, folder):
        from pyspark.sql import SparkSession

        settings = {
            "spark.master": "local[2]",
            "spark.driver.memory": "6g",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.shuffle.partitions": "2",
            "spark.sql.warehouse.dir": str(folder.parent / "spark-warehouse"),
            "spark.driver.extraJavaOptions": f"-Dderby.system.home={folder.parent}",
        }
        if self.is_for_small_jobs:  # which spend most of their time generating code and compiling it
            settings["spark.driver.extraJavaOptions"] += " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
            settings["spark.driver.extraJavaOptions"] += " -XX:ReservedCodeCacheSize=512m"
            settings |= {"spark.sql.codegen.wholeStage": "false", "spark.sql.codegen.factoryMode": "NO_CODEGEN"}
            settings |= {"spark.sql.shuffle.partitions": "1", "spark.sql.adaptive.enabled": "false"}
        self.session = SparkSession.getActiveSession() or (
            SparkSession.builder.config(map=settings).enableHiveSupport().getOrCreate()
        )
        self.session.sparkContext.setLogLevel("OFF")
        self.schema = f"test_{uuid.uuid4().hex[:12]}"
        self.profile = {"type": "spark", "method": "session", "host": "localhost", "schema": self.schema}
        self.execute(f"create schema {self.schema}")

    def drop(self, name):
        self.execute(f"drop table if exists {self.schema}.{name}")

    def execute(self, sql):
        if not sql.startswith("create schema"):
            self.session.catalog.setCurrentDatabase(self.schema)
        result = self.session.sql(sql)
        return result.columns, result.collect()


class Snowflake(Warehouse):
    """dbt-snowflake on fakesnow, which takes the connector's place in this process, so nothing opens a socket."""

    name = "snowflake"

    def __init__(self, folder):
        import fakesnow
        import snowflake.connector

        from harness.dialects import hex_to_number

        self.schema = f"test_{uuid.uuid4().hex[:12]}"
        login = {"account": "fake", "user": "analyst", "password": "none", "database": "warehouse",
                 "schema": self.schema, "host": "127.0.0.1"}  # fmt: skip
        self.profile = {"type": "snowflake", "threads": 1, **login}
        self.patches = contextlib.ExitStack()
        self.patches.enter_context(fakesnow.patch())
        # fakesnow refuses to_number with a format, which the random number needs.
        to_decimal = fakesnow.transforms.to_decimal
        self.patches.enter_context(
            mock.patch.object(fakesnow.transforms, "to_decimal", lambda node: to_decimal(hex_to_number(node)))
        )
        self.connection = snowflake.connector.connect(**login)

    def execute(self, sql):
        cursor = self.connection.cursor().execute(sql)
        return [column[0] for column in cursor.description], cursor.fetchall()

    def close(self):
        self.patches.close()


class BigQuery(Warehouse):
    """dbt-bigquery on a stand-in for its client, in this process."""

    name = "bigquery"
    schema = "analytics"
    types = Warehouse.types | {float: "float64"}

    def __init__(self, folder):
        from harness.bigquery import PROJECT, standing_in

        # With a project and a token of its own, dbt looks for no default credentials.
        login = {"method": "oauth-secrets", "token": "none", "project": PROJECT, "schema": self.schema}
        self.profile = {"type": "bigquery", "threads": 1, "job_retries": 0, **login}
        self.patches = contextlib.ExitStack()
        self.client = self.patches.enter_context(standing_in(self.schema))

    def drop(self, name):
        self.execute(f"drop table if exists {self.schema}.{name}")

    def execute(self, sql):
        rows = self.client.query(sql).result()
        return [field.name for field in rows.schema], [row.values() for row in rows]

    def close(self):
        self.patches.close()


WAREHOUSES = {kind.name: kind for kind in (DuckDB, Postgres, Spark, Snowflake, BigQuery)}
