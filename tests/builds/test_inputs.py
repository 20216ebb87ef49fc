"""Inputs as people really keep them."""

import math

import pytest
from harness import synthetic
from harness.synthetic import ACCURACY, RATES

ODD_LABELS = ['it\'s "a" \\ {{ x }}; --', "日本語", "${env:HOME} 100% %s", "two\nlines"]


@pytest.mark.spark
def test_spellings_repeats_and_odd_values_each_give_the_right_result(project):
    cases = {
        "spelling": [("Positive", " positive "), ("POSITIVE", "Positive"), ("Positive", "positive"), ("ÉTÉ", "été")],
        "numbers": [("1", "1.0"), ("2.50", "2.5"), ("true", "TRUE"), ("007", "007")],
        "odd": [(label, label) for label in ODD_LABELS],
        "abstains": [("a", "a"), (None, "a"), ("", "a"), (" ", "a")],
    }
    rows = [
        {"task": task, "item_id": item, "source": "it's", "label": machine, "confidence": confidence}
        for task, pairs in cases.items()
        for (machine, _), item, confidence in zip(
            pairs, ["007", "7", "x", "y'"], [100.0, -9999.0, None, 3.5], strict=True
        )
    ]
    answers = [
        {"task": row["task"], "item_id": row["item_id"], "label": human}
        for row, (_, human) in zip(rows, [pair for pairs in cases.values() for pair in pairs], strict=True)
    ]
    project.load("predictions", rows + rows[:3]).add_answers(answers + answers[:3])
    project.warehouse.execute(
        f"insert into {project.warehouse.schema}.predictions "
        f"select 'abstains', 'nan', source, 'a', cast('NaN' as {project.warehouse.types[float]}) "
        f"from {project.warehouse.schema}.predictions where task = 'odd' and item_id = 'x'"
    )
    project.add_answers(
        [
            {"task": "abstains", "item_id": "nan", "label": "b", "is_blind": None},
            {"task": "abstains", "item_id": "7", "label": "b", "annotator_id": "b", "is_blind": False},
            {"task": "odd", "item_id": "nowhere", "label": "日本語"},
        ]
    )
    contracts = [c | {"id": f"{c['id']} {task}", "task": task} for task in cases for c in (ACCURACY, RATES)]
    project.set(contracts=contracts).build()

    def confusion(task):
        found = project.table("confusion", contract_id=f"rates {task}")
        return {(row["machine_label"], row["human_label"]): row["raw_count"] for row in found}

    assert confusion("spelling") == {("Positive", "Positive"): 3, ("ÉTÉ", "ÉTÉ"): 1}
    assert confusion("numbers") == {(label, label): 1 for label in ("1", "2.50", "true", "007")}
    assert confusion("odd") == {(label, label): 1 for label in ODD_LABELS}
    assert confusion("abstains") == {("a", "a"): 1, (None, "a"): 3}
    for table in ("labels", "prevalence"):
        assert {row["label"] for row in project.table(table, task="odd")} == set(ODD_LABELS)
    assert project.certificate("rates spelling")["items_in_frame"] == 4
    assert {(row["item_id"], row["reason"]) for row in project.table("excluded_answers")} == {
        ("nan", "not blind"),
        ("7", "not blind"),
        ("nowhere", "item is in no frame"),
    }
    final = {row["item_id"]: row for row in project.table("labels", task="abstains")}
    assert (final["nan"]["label"], final["nan"]["decision"], final["nan"]["confidence"]) == ("b", "human", None)
    assert final["7"]["label"] == "a"
    assert [row["item_id"] for row in project.table("queue")] == ["nan"]
    for table in ("certificates", "prevalence", "estimates", "agreement", "calibration", "thresholds", "annotators"):
        assert not any(isinstance(v, float) and math.isnan(v) for row in project.table(table) for v in row.values())


def test_ids_and_labels_of_other_types_join(project):
    project.load("predictions", [{"item_id": n, "source": "m", "label": n % 2 == 0} for n in range(60)])
    answers = [
        {"item_id": float(n), "annotator_id": 1, "label": str(n % 2 == 0).upper(), "is_blind": 1} for n in range(50)
    ]
    project.load("human_labels", answers).set(contracts=[ACCURACY | {"error": 0.3}]).build()
    assert {row["item_id"] for row in project.table("labels", decision="human")} == {str(n) for n in range(50)}
    assert {row["label"] for row in project.table("labels", decision="human")} == {"true", "false"}
    assert project.table("excluded_answers") == []


def test_no_predictions_and_then_no_answers_both_build(project):
    project.load("predictions", [], dict.fromkeys(("item_id", "source", "label"), int))
    project.load("human_labels", [], dict.fromkeys(("item_id", "annotator_id", "label", "is_blind", "labeled_at"), int))
    project.set(contracts=[ACCURACY, RATES]).build()
    assert [row["status"] for row in project.table("certificates")] == ["insufficient"] * 2
    assert "no rows" in project.certificate("rates")["reason"]
    assert project.table("ledger_frames") == []

    project.load("predictions", synthetic.predictions(synthetic.labelled(1000), confidence=1.0)).build()
    assert [row["status"] for row in project.table("certificates")] == ["insufficient"] * 2
    assert "labelcert_budget" not in project.certificate("accuracy")["reason"]
    assert sorted(row["position"] for row in project.table("queue")) == list(range(1, 68))
    assert project.table("ledger_looks") == []


DATA = synthetic.labelled(300)
GOOD = synthetic.predictions(DATA)
ANSWER = {"item_id": "i5", "annotator_id": "a", "label": "pos", "is_blind": True}
OTHER = ANSWER | {"item_id": "i6"}
ITEMS = [{"item_id": row["item_id"], "views": 1.0, "country": "x"} for row in GOOD]
FLIPPED = GOOD[5] | {"label": "pos" if GOOD[5]["label"] == "neg" else "neg"}
EXTERNAL = [RATES | {"sample": "external"}]
BAD_INPUTS = [
    ({"predictions": [*GOOD, FLIPPED]}, ["labelcert_predictions", "'i5'", "'neg' and 'pos'", "keep one row"]),
    ({"predictions": [*GOOD, GOOD[0] | {"item_id": None}]}, ["labelcert_predictions", "item_id is NULL"]),
    ({"predictions": [*GOOD, GOOD[5] | {"source": None}]}, ["labelcert_predictions", '"i5"', "fill it in"]),
    ({"human_labels": [ANSWER | {"label": "1"}, OTHER | {"label": "0"}]}, ["'neg', 'pos'", "'0', '1'", "map one"]),
    ({"human_labels": [{"item_id": "i5", "annotator_id": "a", "label": "pos"}]}, ["no column 'is_blind'"]),
    ({"predictions": [row | {"confidence": "high"} for row in GOOD[5:6]]}, ["item 'i5'", "'high'; give a number"]),
    ({"predictions": [GOOD[0] | {"period": "w1"}, *GOOD[1:]]}, ["labelcert_predictions", "fill in the period"]),
    ({"predictions": [GOOD[0] | {"period": "31/01/2026"}]}, ["labelcert_predictions", "put the year first"]),
    ({"human_labels": [ANSWER | {"labeled_at": "01/02/2026"}]}, ["item 'i5'", "give a time"]),
    ({"human_labels": [ANSWER | {"is_blind": "perhaps"}]}, ["labelcert_human_labels", '"i5"', "give a boolean"]),
    ({"human_labels": [ANSWER, ANSWER | {"label": "neg"}]}, ["two answers by 'a' for item 'i5'", "labeled_at"]),
    ({"human_labels": [ANSWER | {"inclusion_probability": 0.0}]}, ["inclusion_probability", '"i5"']),
    ({"human_labels": [ANSWER | {"inclusion_probability": 1.5}]}, ["inclusion_probability", '"i5"']),
    (
        {"human_labels": [ANSWER, OTHER | {"inclusion_probability": 0.5}], "contracts": EXTERNAL},
        ["item 'i5'", "every row"],
    ),
    ({"contracts": [ACCURACY | {"error": 10}]}, ["contract 'accuracy': error is 10; give a share such as 0.1"]),
    ({"contracts": [ACCURACY | {"source": "lmm"}]}, ["contract 'accuracy'", "did you mean 'llm'"]),
    ({"contracts": [RATES | {"score_range": [1, 5]}]}, ["labelcert_predictions", "not a number from 1 to 5"]),
    (
        {"items": [*ITEMS[:5], ITEMS[5] | {"views": -1.0}, *ITEMS[6:]], "contracts": [RATES | {"weight": "views"}]},
        ["labelcert_items", "'i5'", "0 or more"],
    ),
    ({"items": [*ITEMS[:5], *ITEMS[6:]], "contracts": [RATES | {"weight": "views"}]}, ["labelcert_items", "'i5'"]),
    ({"queue_columns": ["text"]}, ["labelcert_items has no column 'text'"]),
    ({"probabilities": [{"item_id": "i5", "source": "llm", "label": "pos", "probability": 0.7}]}, ["sum to 1", '"i5"']),
]


@pytest.mark.slow
def test_bad_input_is_named_and_leaves_the_ledgers_alone(project, subtests):
    clean = {
        "predictions": GOOD,
        "human_labels": [ANSWER | {"item_id": "i0"}],
        "items": ITEMS,
        "probabilities": [{"item_id": "i5", "source": "llm", "label": "pos", "probability": 1.0}],
    }
    for name, rows in clean.items():
        project.load(name, rows)
    before = project.set(contracts=[RATES | {"frame": "first"}]).build().ledgers()
    for change, expected in BAD_INPUTS:
        with subtests.test(expected[-1]):
            for name in change.keys() & clean.keys():
                project.load(name, change[name])
            project.set(contracts=change.get("contracts", [RATES]), queue_columns=change.get("queue_columns"))
            message = project.refusal()
            assert all(part in message for part in expected), message
            assert project.ledgers() == before
        for name in change.keys() & clean.keys():
            project.load(name, clean[name])


@pytest.mark.slow
def test_row_order_threads_and_warehouse_change_nothing(new_project):
    data = synthetic.labelled(3000)
    rows, answers = synthetic.predictions(data), synthetic.answers(data, data.item_id[::2])
    one, other = (new_project("duckdb"), new_project())
    one.load("predictions", rows).add_answers(answers).set(contracts=[ACCURACY, RATES]).build()
    other.load("predictions", rows[::-1]).add_answers(answers[::-1]).set(contracts=[RATES, ACCURACY])
    other.build("--threads", "4")
    for table in ("queue", "certificates", "prevalence", "thresholds", "sample", "confusion", "labels", "calibration"):
        assert one.table(table) == other.table(table) != [], table
