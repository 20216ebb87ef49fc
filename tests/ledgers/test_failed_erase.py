"""An erase that fails half way, where no transaction takes it back."""

import itertools
import json

from harness import synthetic
from harness.mishaps import DATA, failing_after, with_history
from harness.project import errors_of


def erase(project, **arguments):
    return project.dbt("run-operation", "labelcert.erase", "--args", json.dumps(arguments))


def names_in(project, column):
    return {name: {row[column] for row in rows if column in row} for name, rows in project.all_ledgers().items()}


def test_an_erase_that_fails_anywhere_is_finished_by_the_next_erase_or_build(project):
    before, queue = with_history(project).all_ledgers(), project.table("queue")
    answered, waiting = before["labelcert_ledger_answers"][0]["item_id"], queue[0]["item_id"]
    project.load("predictions", [row for row in synthetic.predictions(DATA) if row["item_id"] != answered])

    for writes in itertools.count():
        with failing_after(writes):
            result = erase(project, item_id=answered)
        if result.success:
            break
        assert "connection was lost" in errors_of(result)
    assert writes > 6
    (name,) = {item for items in names_in(project, "item_id").values() for item in items} - set(DATA.item_id)
    assert project.all_ledgers() | {"labelcert_imported_answers": [], "labelcert_ledger_answers": []} == {
        ledger: sorted((row | {"item_id": name} if row.get("item_id") == answered else row for row in rows), key=repr)
        for ledger, rows in (before | {"labelcert_imported_answers": [], "labelcert_ledger_answers": []}).items()
    }
    assert [row["label_key"] for row in project.table("ledger_answers", item_id=name)] == [None]
    assert [row["label"] for row in project.table("imported_answers", item_id=name)] == [None]

    assert erase(project, item_id=waiting).success
    with failing_after(5):  # between the two ledgers that name annotators
        assert not erase(project, annotator_id="ann").success
    half_done = names_in(project, "annotator_id")
    assert half_done["labelcert_ledger_answers"] != half_done["labelcert_imported_answers"] == {"ann"}
    done = names_in(project.build(), "annotator_id")
    assert done["labelcert_ledger_answers"] == done["labelcert_imported_answers"] != {"ann"}
    assert len(project.table("ledger_answers")) == len(before["labelcert_ledger_answers"])
    assert {row["item_id"] for row in project.table("queue")} <= set(DATA.item_id) - {answered, waiting}
    assert not any(name.endswith("erasing") for name in project.relations())
