"""Changes to a project that would leave its ledgers behind, and start again at look 1."""

from harness import synthetic
from harness.mishaps import DATA, failing_after, with_history
from harness.project import ALL_LEDGERS
from harness.synthetic import ACCURACY

PREFIX = "{% macro generate_alias_name(name=none, node=none) %}v2_{{ name or node.name }}{% endmacro %}"
TIDY = """
{% macro drop_unknown_tables() %}
    {% if execute %}
        {% set known = graph.nodes.values() | map(attribute='name') | list %}
        {% for row in run_query("select table_name from information_schema.tables where table_type = 'BASE TABLE' "
            ~ "and table_schema = '" ~ target.schema ~ "' and table_name like 'labelcert%'") if row[0] not in known %}
            {% call statement() %}drop table {{ target.schema }}.{{ row[0] }} cascade{% endcall %}
            {% do adapter.commit() %}
        {% endfor %}
    {% endif %}
{% endmacro %}
"""
AFRESH = ("--vars", "{labelcert_new_ledgers: true}")


def test_the_ledgers_outlast_a_run_without_predictions_that_drops_unknown_tables(project):
    ledgers, certificates = with_history(project).all_ledgers(), project.table("certificates")
    project.macros, project.config = TIDY, {"on-run-end": "{{ drop_unknown_tables() }}"}
    variables, project.vars = project.vars, {}
    assert "labelcert_queue" not in project.build("--full-refresh").relations()
    assert project.all_ledgers() == ledgers

    project.config = project.config | {"models": {"+materialized": "table"}}
    assert "could erase a ledger" in project.refusal()
    project.vars, project.config = variables, {}
    assert (project.build().all_ledgers(), project.table("certificates")) == (ledgers, certificates)


def test_a_new_alias_or_schema_stops_the_build_until_the_ledgers_are_moved(project):
    ledgers, schema = with_history(project).all_ledgers(), project.warehouse.schema
    project.config = {"models": {"labelcert": {"+schema": "one"}}}
    assert "move all nine ledgers" in project.refusal()
    moved = project.other_target("one")
    assert not moved.relations()
    for name in ALL_LEDGERS:
        project.warehouse.execute(f"create table {schema}_one.{name} as select * from {schema}.{name}")
        project.warehouse.drop(name)
    project.build()
    assert moved.all_ledgers() == ledgers

    project.config = {"models": {"labelcert": {"+schema": "two"}}}
    assert f"{schema}_one" in project.refusal()
    project.config, project.macros = {"models": {"labelcert": {"+schema": "one"}}}, PREFIX
    assert "labelcert_new_ledgers" in project.refusal()
    assert not any(name.startswith("v2_") for name in moved.relations())
    project.build("--select", "labelcert_ledger_seals", *AFRESH).build()
    assert "v2_labelcert_ledger_looks" in moved.relations() and moved.all_ledgers() == ledgers


def test_a_new_schema_stops_the_build_whatever_names_it(project):
    project.macros = "{% macro generate_schema_name(name, node) %}{{ name or target.schema }}{% endmacro %}"
    old, new = (f"{word}_{project.warehouse.schema}" for word in ("old", "new"))
    project.load("predictions", synthetic.predictions(DATA)).set(contracts=[ACCURACY])
    project.config = {"models": {"labelcert": {"+schema": old}}}
    project.build().config = {"models": {"labelcert": {"+schema": new}}}
    assert old in project.refusal()


def test_production_may_be_built_after_development(project):
    project.load("predictions", synthetic.predictions(DATA)).set(contracts=[ACCURACY])
    dev = project.other_target("dev")
    queue = dev.build().table("queue")
    if project.warehouse.name == "postgres":  # as if another role owned it
        project.warehouse.execute(f"revoke select on {dev.warehouse.schema}.labelcert_ledger_seals from analyst")
    assert project.build().table("queue") == queue != []


def test_results_without_their_ledgers_stop_the_build(project):
    certificates = with_history(project).table("certificates")
    for name in ALL_LEDGERS:
        project.warehouse.drop(name)
    for flags in ([], ["--empty"], ["--full-refresh"], ["--select", "labelcert_int_decisions+"]):
        assert "Restore all nine ledgers" in project.refusal(*flags)
    assert project.table("certificates") == certificates
    assert project.build(*AFRESH).certificate("accuracy")["labels_used"] == 0


def test_a_target_without_history_is_not_stopped(project):
    assert project.build().relations() == {"labelcert_certificates": "table"}
    project.load("predictions", synthetic.predictions(DATA)).set(contracts=[ACCURACY])
    for writes in (0, 1, 3):
        with failing_after(writes):
            assert "connection was lost" in project.refusal()
    assert project.build("--empty").build().table("queue")
    assert project.other_target("dev").build().table("queue") == project.table("queue")
