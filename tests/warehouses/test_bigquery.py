"""dbt-bigquery, with each statement checked by ZetaSQL, gives DuckDB's results. `scripts/test-bigquery` runs this."""

from unittest import mock

import pytest
from cli.support import run, verified, write_csv
from harness import chat
from harness.tour import branches_missed, two_builds, two_erasures

pytest.importorskip("zetasql", reason="run scripts/test-bigquery")

HELPERS = (
    chat.MODEL
    + "where {{ labelcert.score_label('p', ['a', 'b']) }} = 'a' and {{ labelcert.score_confidence('p') }} > 0 "
    "and item_id in (select item_id from ({{ labelcert.majority_vote(source('raw', 'predictions')) }}))"
)
LONG_NAME = "n" * 2200
"""500 answers under this name take as many bytes as 8,000 ordinary ones, and far less time to analyse."""


@pytest.fixture
def project(new_project):
    return new_project("bigquery")


def test_builds_an_import_and_erasures(project, new_project, subtests):
    tables = two_builds(project)
    with subtests.test("the tables are DuckDB's"):
        for name, rows in two_builds(new_project("duckdb")).items():
            assert tables[name] == rows, name
    with subtests.test("a bundle holds"):
        assert project.certificate("rivals")["statement"] in verified(project, code=3)
    with subtests.test("a large import is saved whole or not at all"):
        import_over_a_megabyte(project)
    with subtests.test("every branch was taken"):
        two_erasures(project)
        assert branches_missed(project.warehouse.client.statements) == []
    with subtests.test("the helper macros are valid"):
        project.load("items", [{"item_id": "i0", "response": "{}", "p": 0.5}])
        (compiled,) = project.dbt("compile", "--inline", HELPERS).result
        project.warehouse.client.check(compiled.node.compiled_code)


def import_over_a_megabyte(project):
    client = project.warehouse.client
    path = write_csv(project.folder / "answers.csv", [["item_id", "label"], *([f"i{n}", "pos"] for n in range(500))])
    command = ["import", path, "--task", "tickets", "--blind", "--annotator", LONG_NAME]
    send, names = client.query, client.names()

    def lose_the_last_rows(query, **options):
        if "insert into" in query and "'i499'" in query:
            raise RuntimeError("the connection was lost")
        return send(query, **options)

    with mock.patch.object(client, "query", lose_the_last_rows):
        assert "the connection was lost" in run(project, *command, code=1)
    assert project.table("imported_answers") == []
    assert "Added 500 answers" in run(project, *command)
    assert len(project.table("imported_answers", annotator_id=LONG_NAME)) == 500
    assert client.names() == names
    assert "Took back 500 answers" in run(project, "import", "--undo", path)
    assert project.table("imported_answers") == []


@pytest.mark.parametrize(
    ("sql", "fault"),
    [
        ("select * from acme-prod-4a2b.analytics.gold", "Syntax error"),
        ("select 1 as qualify", "Syntax error"),
        ("select cast(1 as double) as a", "Type not found"),
        ("select cast(1 as numeric(38, 9)) as a", "Parameterized types"),
        ("select label from analytics.gold where item_id = 1", "No matching signature"),
        ("select 1 as a, a + 1 as b", "Unrecognized name"),
        ("select min(label) as label from analytics.gold having max(label) > ''", "Aggregations of aggregations"),
        ("select 1 from analytics.gold left join analytics.gold as other on 1 = 1", "An outer join"),
        pytest.param(f"select '{'a' * 2**20}'", "too large", id="over a megabyte"),
    ],
)
def test_a_fault_is_found(project, sql, fault):
    project.load("gold", [{"item_id": "i0", "label": "pos"}])
    with pytest.raises(Exception, match=fault):
        project.warehouse.execute(sql)
