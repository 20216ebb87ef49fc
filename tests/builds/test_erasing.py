"""Erasing an item or an annotator."""

import pytest
from cli.support import verified
from harness import synthetic
from harness.synthetic import ACCURACY, RATES


@pytest.mark.slow
@pytest.mark.postgres
def test_an_erased_name_is_in_no_table_and_no_test_gains_by_it(project):
    data = synthetic.labelled(600, error=lambda confidence: 0.03)
    rows = synthetic.predictions(data)
    project.load("predictions", rows).add_answers(synthetic.answers(data, annotator_id="leaver"))
    before = project.set(contracts=[ACCURACY, RATES]).build().table("certificates")

    def erase(**arguments):
        assert project.erase(**arguments) is None
        result = project.dbt("build")
        (name,) = arguments.values()
        assert not any(name in row.values() for node in result.result for row in project.table(node.node.name[10:]))

    project.load("human_labels", [], dict.fromkeys(("item_id", "annotator_id", "label", "is_blind"), str))
    erase(annotator_id="leaver")
    assert project.table("certificates") == before

    item = next(row["item_id"] for row in project.table("sample", contract_id="rates"))
    wide = project.table("prevalence", label="pos")[0]
    project.load("predictions", [row for row in rows if row["item_id"] != item])
    erase(item_id=item)
    wider = project.table("prevalence", label="pos")[0]
    assert (wider["status"], wider["labels_used"]) == ("met", wide["labels_used"] - 1)
    assert wider["lower_bound"] <= wide["lower_bound"] and wider["upper_bound"] >= wide["upper_bound"]
    assert project.certificate("accuracy")["look"] == 1 and not project.table("queue")
    assert "whose id was erased" in verified(project)
    assert "no ledger holds" in project.erase(item_id="unknown")
