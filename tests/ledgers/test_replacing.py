"""A rebuild replaces each table in one step, and leaves alone those that stay empty."""

import re

import pytest
from dbt.adapters.sql import SQLConnectionManager
from harness import synthetic
from harness.mishaps import DATA
from harness.synthetic import ACCURACY, RATES

from dbt_labelcert import literals

MAX_STATEMENTS = {"duckdb": 80, "postgres": 87}


@pytest.fixture
def built(project):
    project.load("predictions", synthetic.predictions(DATA)).add_answers(synthetic.answers(DATA))
    return project.set(contracts=[ACCURACY, RATES]).build()


@pytest.fixture
def sent(built, monkeypatch):
    statements, add_query = [], SQLConnectionManager.add_query

    def noted(manager, sql, *arguments, **options):
        statements.append(re.sub(r"/\*.*?\*/", "", sql).strip())
        return add_query(manager, sql, *arguments, **options)

    monkeypatch.setattr(SQLConnectionManager, "add_query", noted)
    return statements


def test_a_rebuild_drops_no_result_and_keeps_the_views_on_them(built, sent, monkeypatch):
    names = ("certificates", "prevalence", "thresholds", "labels")
    before, schema = {name: built.table(name) for name in names}, built.warehouse.schema
    for name in names:
        built.warehouse.execute(f"create view {schema}.labelcert_my_{name} as select * from {schema}.labelcert_{name}")
    built.build()
    assert [sql for sql in sent if re.match("drop|alter", sql) and "int_slices" not in sql] == []
    assert not any(re.search("(table|into) [^ ]*labelcert_comparisons", sql) for sql in sent)
    assert len([sql for sql in sent if sql not in ("BEGIN", "COMMIT")]) <= MAX_STATEMENTS[built.warehouse.name]

    monkeypatch.setattr(literals, "STATEMENT_BYTES", 2000)
    monkeypatch.setattr(literals, "STATEMENT_ROWS", 10)
    built.build()
    assert any("labelcert_thresholds__rows" in sql for sql in sent)
    assert not any(name.endswith("__rows") for name in built.relations())
    assert {name: built.table(f"my_{name}") for name in names} == before


def test_a_table_that_postgres_publishes_is_still_replaced(project, request):
    """Without a key, such a table refuses a delete."""
    if project.warehouse.name != "postgres":
        pytest.skip("give --warehouse postgres")
    built, schema = request.getfixturevalue("built"), project.warehouse.schema
    built.warehouse.execute(f"create publication {schema} for table labelcert_prevalence")
    assert built.table("prevalence") == built.build().table("prevalence") != []


def test_a_table_follows_its_model_in_rows_and_columns(built):
    schema = built.warehouse.schema
    built.warehouse.execute(f"alter table {schema}.labelcert_comparisons drop column task")
    built.warehouse.execute(f"alter table {schema}.labelcert_thresholds drop column task")
    assert built.table("prevalence") and not built.set(contracts=[ACCURACY]).build().table("prevalence")
    assert built.table("thresholds")[0]["task"] == "default"
    assert built.warehouse.rows(f"select task from {schema}.labelcert_comparisons") == []

    built.load("items", [{"item_id": "i0", "body": "text"}]).set(queue_columns=["body"])
    for flags in ([], ["--empty"]):
        built.build(*flags).warehouse.execute(f"select body from {schema}.labelcert_queue")
    assert (
        "body"
        not in built.set(queue_columns=[]).build().warehouse.execute(f"select * from {schema}.labelcert_queue")[0]
    )
