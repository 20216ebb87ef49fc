"""An erase that fails half way, where no transaction takes it back."""

import itertools

from harness import synthetic
from harness.mishaps import DATA, failing_after, with_history

from labelcert.engine.keys import digest

ANSWERS = ("labelcert_ledger_answers", "labelcert_imported_answers")


def names_in(project, column):
    return {name: {row[column] for row in rows if column in row} for name, rows in project.all_ledgers().items()}


def test_an_erase_that_fails_anywhere_can_be_run_again(project):
    before, waiting = with_history(project).all_ledgers(), project.table("queue")[0]["item_id"]
    answered = before["labelcert_ledger_answers"][0]["item_id"]
    for writes in itertools.count():
        with failing_after(writes):
            if not (message := project.erase(item_id=answered)):
                break
        assert "connection was lost" in message
    assert writes > 6

    (name,) = set().union(*names_in(project, "item_id").values()) - set(DATA.item_id)
    for ledger, rows in project.all_ledgers().items():
        renamed = [row | {"item_id": name} if row.get("item_id") == answered else row for row in before[ledger]]
        assert ledger in ANSWERS or rows == sorted(renamed, key=repr), ledger
    assert [row["label_key"] for row in project.table("ledger_answers", item_id=name)] == [None]
    assert [row["label"] for row in project.table("imported_answers", item_id=name)] == [None]

    assert project.erase(item_id=waiting) is None
    project.load(
        "predictions", [row for row in synthetic.predictions(DATA) if row["item_id"] not in (answered, waiting)]
    )
    queue = {row["item_id"] for row in project.build().table("queue")}
    assert queue and queue <= set(DATA.item_id) - {answered, waiting}


def test_a_build_finishes_an_erase_and_counts_no_answer_twice(project):
    answers = len(with_history(project.set(leave_out_annotators=["bo"])).table("ledger_answers"))
    with failing_after(7):
        assert "connection was lost" in project.erase(annotator_id="ann")
    frozen, imported = map(names_in(project, "annotator_id").get, ANSWERS)
    assert frozen != imported == {"ann"}

    assert list(map(names_in(project.build(), "annotator_id").get, ANSWERS)) == [frozen, frozen]
    assert len(project.table("ledger_answers")) == answers
    assert not any(name.endswith("erasing") for name in project.relations())

    project.add_answers(synthetic.answers(DATA, ["i0"], annotator_id="bo")).build()
    assert digest("bo") in repr(project.all_ledgers())
    assert project.erase(annotator_id="bo") is None
    assert digest("bo") not in repr(project.all_ledgers())
