"""dbt's own commands and flags, and the ledgers under each."""

import json
import re

import pytest
import yaml
from dbt.adapters.base.impl import BaseAdapter
from harness import synthetic
from harness.project import PACKAGE, errors_of
from harness.synthetic import ACCURACY, AUDIT, RATES

import labelcert
from dbt_labelcert.bridge import Bridge

DATA = synthetic.labelled(2000, error=lambda confidence: 0.01)


@pytest.fixture
def loaded(project):
    project.load("predictions", synthetic.predictions(DATA)).add_answers(synthetic.answers(DATA, DATA.item_id[:1000]))
    return project.set(contracts=[ACCURACY, RATES, AUDIT])


@pytest.mark.slow
@pytest.mark.postgres
def test_empty_and_full_refresh_leave_the_ledgers_alone(loaded):
    assert not any(loaded.build("--empty").ledgers().values())
    ledgers, certificates, queue = loaded.build().ledgers(), loaded.table("certificates"), loaded.table("queue")
    assert all(ledgers[f"labelcert_ledger_{name}"] for name in ("frames", "answers", "looks", "requests"))
    assert loaded.build("--empty", "--full-refresh").ledgers() == ledgers
    assert loaded.build("--full-refresh").ledgers() == ledgers
    assert (loaded.table("certificates"), loaded.table("queue")) == (certificates, queue)
    assert {row["revision"] for row in loaded.table("certificate_history")} == {1}

    loaded.config = {"models": {"labelcert": {"+materialized": "table"}}}
    assert "could erase a ledger" in loaded.refusal()
    loaded.refusal("--select", *ledgers, "labelcert_certificate_history", "labelcert_imported_answers")
    assert loaded.ledgers() == ledgers


@pytest.mark.slow
def test_a_lost_ledger_is_an_error_and_not_a_fresh_error_budget(loaded, subtests):
    warehouse, ledgers = loaded.warehouse, loaded.build().ledgers()
    for name in ("looks", "frames", "frame_items", "answers", "requests", "seals"):
        with subtests.test(name):
            table = f"{warehouse.schema}.labelcert_ledger_{name}"
            warehouse.execute(f"create table {warehouse.schema}.backup as select * from {table}")
            if name in ("looks", "answers"):
                warehouse.execute(f"truncate table {table}")
            else:
                warehouse.drop(f"labelcert_ledger_{name}")
            assert re.search(f"labelcert_ledger_{name} was dropped.*Restore", loaded.refusal())
            if name == "looks":
                loaded.refusal("--select", "labelcert_int_decisions+")
            warehouse.drop(f"labelcert_ledger_{name}")
            warehouse.execute(f"create table {table} as select * from {warehouse.schema}.backup")
            warehouse.drop("backup")
    assert loaded.build().ledgers() == ledgers


@pytest.mark.slow
def test_a_partial_select_shows_nothing_that_the_ledgers_do_not_back(loaded):
    loaded.build("--select", "+labelcert_ledger_frame_items")  # as if killed before the frame's record
    ledgers = loaded.build("--exclude", "labelcert_certificate_history+").ledgers()
    assert len(ledgers["labelcert_ledger_frame_items"]) == 2000
    sealed = max(row["row_count"] for row in loaded.table("ledger_seals", ledger="labelcert_ledger_looks"))
    assert sealed == len(ledgers["labelcert_ledger_looks"]) > 0
    loaded.build()
    ledgers = loaded.answer(loaded.table("queue"), synthetic.truth_of(DATA)).build().ledgers()
    assert loaded.build("--select", *ledgers).ledgers() == ledgers

    loaded.set(contracts=[ACCURACY | {"error": 0.05}])
    message = loaded.refusal("--exclude", "labelcert_ledger_looks")
    assert "from different builds" in message
    assert "from different builds" in loaded.refusal("--select", "labelcert_thresholds", "labelcert_certificates")
    assert loaded.certificate("accuracy")["error"] == 0.1
    assert loaded.ledgers() == ledgers


def test_the_gate_holds_back_what_lies_downstream(loaded):
    def gate(name, **arguments):
        return {"labelcert.is_certified": {"name": name, "arguments": arguments}}

    gates = {
        "open": gate("met", contract="good", min_coverage=0.5),
        "unknown": gate("unknown_contract", contract="it's not there"),
        "unmet": gate("not_met", contract="strict"),
        "empty": gate("no_rows", contract="good"),
        "narrow": gate("low_coverage", contract="rates", min_coverage=0.5),
    }
    for name in gates:
        loaded.models[f"{name}_labels.sql"] = (
            f"select * from {{{{ ref('labelcert_labels') }}}} where 1 = {int(name != 'empty')}"
        )
        loaded.models[f"{name}_report.sql"] = f"select * from {{{{ ref('{name}_labels') }}}}"
    loaded.models["loose.sql"] = "select 1 as one"
    tested = [{"name": f"{name}_labels", "data_tests": [test]} for name, test in gates.items()]
    tested.append({"name": "loose", "data_tests": [gate("loose_gate", contract="good")]})
    loaded.models["gates.yml"] = yaml.safe_dump({"models": tested})
    loaded.add_answers(synthetic.answers(DATA, DATA.item_id[1000:]))
    result = loaded.set(contracts=[ACCURACY | {"id": "good"}, ACCURACY | {"id": "strict", "error": 0.0001}, RATES]).dbt(
        "build", parse=True
    )
    status = {node.node.name: node.status for node in result.result}
    assert [status[f"{name}_report"] for name in gates] == ["success"] + ["skipped"] * 4, errors_of(result)
    assert [status[name] for name in ("unknown_contract", "not_met", "no_rows", "low_coverage")] == ["fail"] * 4
    (warning,) = [text for text in loaded.warnings if "labelcert" in text or "eprecat" in text]
    assert "model.user.loose" in warning and "depends_on" in warning


def test_with_no_vars_the_project_builds_and_a_gate_still_fails(project, monkeypatch):
    project.models = {
        "mine.sql": "-- depends_on: {{ ref('labelcert_certificates') }}\nselect 1 as one",
        "mine.yml": "models: [{name: mine, data_tests: [{labelcert.is_certified: {arguments: {contract: a}}}]}]",
    }
    result = project.dbt("build", parse=True)
    assert [(node.node.name[:22], node.status) for node in result.result if node.status != "success"] == [
        ("labelcert_is_certified", "fail")
    ], errors_of(result)
    assert project.relations() == {"labelcert_certificates": "table"}
    monkeypatch.delattr(BaseAdapter, "labelcert")  # as without the Python package
    project.build("--select", "package:labelcert", "--indirect-selection", "empty")


@pytest.mark.parametrize("place", ["package", "command line"])
def test_vars_work_wherever_dbt_takes_them(loaded, place):
    variables, loaded.vars = loaded.vars, {"labelcert": loaded.vars} if place == "package" else {}
    loaded.build(*(["--vars", json.dumps(variables)] if place == "command line" else []), parse=True)
    assert loaded.certificate("rates")["labels_used"] > 0


def test_commands_that_build_nothing_work_on_an_empty_warehouse(project):
    project.set(
        contracts=[ACCURACY],
        queue_columns=["body"],
        **{
            name: f"{{{{ source('raw', '{name}') }}}}"
            for name in ("predictions", "human_labels", "items", "probabilities", "gold")
        },
    )
    for command in (["ls"], ["compile"], ["docs", "generate"]):
        result = project.dbt(*command)
        assert result.success, errors_of(result)


@pytest.mark.slow
def test_every_column_is_described_and_python_reads_nothing_item_sized(new_project):
    def build(size):
        project = new_project("duckdb").set(contracts=[ACCURACY, RATES])
        project.load("predictions", synthetic.predictions(DATA)[:1]).add_answers([{"item_id": "0", "label": "pos"}])
        project.warehouse.execute(
            "create or replace table predictions as select range as item_id, 'llm' as source, "
            f"if(range % 3 = 0, 'pos', 'neg') as label, (hash(range) % 1000) / 1000 as confidence from range({size})"
        )
        fetched = []
        with pytest.MonkeyPatch.context() as patch:
            fetch = Bridge.fetch
            patch.setattr(Bridge, "fetch", lambda self, sql: fetched.append(fetch(self, sql)) or fetched[-1])
            result = project.dbt("build")
        assert result.success, errors_of(result)
        return project, result, sum(len(rows) for _, rows in fetched)

    (_, _, small), (project, result, large) = build(50_000), build(1_000_000)
    assert large < 1.15 * small < 20_000
    for node in (entry.node for entry in result.result):
        built = [row["column_name"] for row in project.warehouse.rows(f"describe {node.name}")]
        assert node.description and sorted(built) == sorted(name for name, c in node.columns.items() if c.description)


def test_the_package_leaves_at_most_48_relations(loaded):
    assert len(loaded.build().relations()) <= 48


def test_the_two_halves_must_be_of_one_version(loaded, monkeypatch):
    assert yaml.safe_load((PACKAGE / "dbt_project.yml").read_text())["version"] == labelcert.__version__
    monkeypatch.setattr(Bridge, "version", "9.9.9")
    assert f"the dbt package is version {labelcert.__version__}, but the Python package is 9.9.9" in loaded.refusal()
