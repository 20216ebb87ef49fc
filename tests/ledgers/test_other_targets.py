"""A development target that defers to production, or clones it."""

import pytest
from harness import synthetic
from harness.mishaps import DATA, failing_after, run_import, with_history
from harness.project import ALL_LEDGERS, errors_of


@pytest.fixture
def production(project):
    project.load("predictions", synthetic.predictions(DATA)).load("items", [{"item_id": "i0", "body": "text"}])
    project.load("gold", synthetic.answers(DATA, ["i0"]))
    with_history(project)
    for name in ("predictions", "items", "gold"):
        project.models[f"my_{name}.sql"] = f"select * from {{{{ source('raw', '{name}') }}}}"
        project.set(**{name: f"{{{{ ref('my_{name}') }}}}"})
    return project.build()


def answer_more(target, production):
    answers = synthetic.answers(DATA, [row["item_id"] for row in production.table("queue")])
    return run_import(target, answers)


def test_a_deferred_build_goes_on_from_a_copy_of_the_ledgers(production, subtests):
    deferred = ["--defer", "--state", production.save_state()]
    ledgers, certificates = production.all_ledgers(), production.table("certificates")
    for changed in ("gold", "items", "predictions"):  # each selects more of the package than the last
        with subtests.test(changed):
            dev = production.other_target(changed)
            dev.models[f"my_{changed}.sql"] += " where 1 = 1"
            with failing_after(4):
                assert "connection was lost" in dev.refusal("--select", "labelcert_labels", *deferred)
            dev.build("--select", "state:modified+", "--threads", "4", *deferred)
            assert (dev.all_ledgers(), dev.table("certificates")) == (ledgers, certificates)

    assert answer_more(dev, production).exit_code == 0
    assert dev.build().certificate("accuracy")["labels_used"] > certificates[0]["labels_used"]
    assert (production.all_ledgers(), production.table("certificates")) == (ledgers, certificates)


def test_a_project_without_predictions_can_be_cloned(project):
    dev = project.build().other_target("dev")
    result = dev.dbt("clone", "--state", project.save_state())
    assert result.success, errors_of(result)
    assert dev.relations() == {"labelcert_certificates": "view"}


def test_a_clone_is_never_written_through(production):
    state, ledgers, dev = production.save_state(), production.all_ledgers(), production.other_target("dev")
    result = dev.dbt("clone", "--state", state)
    assert result.success, errors_of(result)
    assert dev.relations() == dict.fromkeys(production.relations(), "view")
    assert dev.table("thresholds") == production.table("thresholds") != []

    assert "dbt clone" in answer_more(dev, production).output
    assert "dbt clone" in dev.erase(annotator_id="ann")
    dev.build("--select", "labelcert_int_decisions+")
    assert {dev.relations()[name] for name in ALL_LEDGERS} == {"table"} and dev.all_ledgers() == ledgers

    assert answer_more(dev, production).exit_code == 0
    assert len(dev.build().table("ledger_answers")) > len(ledgers["labelcert_ledger_answers"])
    assert dev.relations() == production.relations()
    assert production.all_ledgers() == ledgers
