"""What each tool's export says of an answer. tests/tools checks the same against the tools themselves."""

import json

import openpyxl
import pytest

from labelcert.cli import queue
from labelcert.cli.files.cells import CUT
from labelcert.cli.formats import sheets
from labelcert.cli.formats.answer import SKIP
from labelcert.cli.formats.reading import read_answers
from labelcert.errors import InputError
from labelcert.tasks import Task

RESULT = {"from_name": "label", "origin": "manual", "value": {"choices": ["pos"]}}
FLAT = {"id": 99, "item_id": 7, "annotator": 3, "annotation_id": 1, "label": "pos"}


@pytest.fixture
def read(tmp_path):
    def answers(*records, suffix="json", question=None):
        path = tmp_path / f"export.{suffix}"
        path.write_text(json.dumps(records) if suffix == "json" else "\n".join(map(json.dumps, records)))
        return [
            (own.item_id, own.annotator_id, own.label, own.is_blind) for own in read_answers(path, question, "utf-8")
        ]

    return answers


def task(predictions=(), **annotation):
    annotation = {"completed_by": 3, "result": [RESULT], "lead_time": 2.5, "last_action": None} | annotation
    return {"id": 99, "data": {"item_id": 7}, "predictions": predictions, "annotations": [annotation]}


@pytest.mark.parametrize(
    ("record", "label", "is_blind"),
    [
        (task(), "pos", True),
        (task(completed_by={"id": 3, "email": "a@example.com"}), "pos", True),
        (task(result=[{"from_name": "note", "value": {"text": ["x"]}}, RESULT]), "pos", True),
        (task(result=[RESULT | {"value": {"rating": 4}}]), "4", True),
        (task(predictions=[12]), "pos", False),
        (task(result=[RESULT | {"origin": "prediction"}]), "pos", False),
        (task(result=[RESULT | {"origin": "prediction-changed"}]), "pos", False),
        (task(parent_prediction=5), "pos", False),
        (task(parent_annotation=5), "pos", False),
        (task(last_action="prediction"), "pos", False),
        (task(last_action="propagated_annotation"), "pos", False),
        (task(last_action="submitted", lead_time=0), "pos", True),
        (task(lead_time=None), "pos", False),
        (task(was_cancelled=True), SKIP, True),
        (task(result=[], lead_time=None), SKIP, True),
        ({key: value for key, value in task().items() if key != "predictions"}, "pos", None),
        (FLAT | {"lead_time": 2.5}, "pos", None),
        (FLAT | {"lead_time": None}, "pos", False),
    ],
)
def test_label_studio(read, record, label, is_blind):
    assert read(record) == [("7", "3", label, is_blind)]


def test_an_answer_beside_a_converted_prediction_is_not_blind(read):
    record = task(lead_time=None)
    record["annotations"] += task(completed_by=4)["annotations"]
    assert read(record) == [("7", "3", "pos", False), ("7", "4", "pos", False)]


def test_of_several_questions_one_must_be_named(read):
    record = task(result=[RESULT | {"from_name": "tone"}, {"from_name": "topic", "value": {"choices": ["food"]}}])
    assert read(record, question="topic") == [("7", "3", "food", True)]
    with pytest.raises(InputError, match="'tone', 'topic'; name the one"):
        read(record)


def test_argilla_counts_only_submitted_responses(read):
    flat = {
        "id": "7",
        "label.responses": ["pos", "neg", "neg"],
        "label.responses.users": ["a", "b", "c"],
        "label.responses.status": ["submitted", "draft", "discarded"],
        "label.suggestion": None,
    }
    assert read(flat) == [("7", "a", "pos", True)]
    assert read(flat | {"label.suggestion": "neg"}) == [("7", "a", "pos", False)]
    nested = {"id": "7", "status": "completed", "responses": {"label": [{"value": "pos", "user_id": "a"}]}}
    assert read(nested | {"suggestions": {}}) == [("7", "a", "pos", True)]
    assert read(nested | {"suggestions": {"label": {"value": "pos"}}}) == [("7", "a", "pos", False)]
    with pytest.raises(InputError, match="flatten=True"):
        read(nested | {"status": "pending"})


@pytest.mark.parametrize(
    ("request_", "is_blind"),
    [(None, None), ({"label": {"visibility": "blind"}}, True), ({"label": {"visibility": "shown"}}, False),
     ({"visibility": "shown"}, False), ({"other": {"visibility": "blind"}}, None)],
)  # fmt: skip
def test_potato(read, request_, is_blind):
    record = {"instance_id": "7", "user_id": "a", "labels": {"label": {"pos": "pos"}}, "engine_request": request_}
    assert read(record, suffix="jsonl") == [("7", "a", "pos", is_blind)]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (task() | {"data": {"id": 7}}, "record 1 has no data.item_id"),
        (task(result=[RESULT | {"value": {"choices": ["a", "b"]}}]), "one label an item"),
        (task(result=["pos"]), "not as Label Studio writes it"),
        ({"instance_id": 7, "user_id": "gpt", "labels": {}, "annotator_origin": {"kind": "llm"}}, "is a machine"),
        ({"item_id": 7, "label": "pos", "confidence": 0.9}, "looks like the machine's output"),
        ({"item_id": 7, "label": "pos", "LLM label": "pos", "is_blind": ""}, "looks like the machine's output"),
        ({"item_id": 7, "label": "pos", "is_blind": "maybe"}, "give true or false"),
        ({"item_id": 7, "verdict": "pos"}, "no column 'label'.*--question"),
        ("pos", "not a JSON object"),
    ],
)
def test_what_is_not_an_answer_is_refused(read, record, message):
    with pytest.raises(InputError, match=message):
        read(record)


def test_answers_beside_a_filled_label_column_need_their_blindness_stated(read):
    record = {"item_id": 7, "label": "neg", "mine": "pos"}
    with pytest.raises(InputError, match="'label', which looks like the machine's output"):
        read(record, question="mine")
    assert read(record | {"label": ""}, question="mine") == [("7", "", "pos", None)]


def test_a_sheet_comes_back_as_it_went_out_whatever_its_columns_are_named(tmp_path):
    shown = {"_item_id": "other", "Label?": "neg", "prediction": "rain", "text": "a", "_text": "b"}
    item = queue.Item("-tone", "-5", queue._fields(shown))
    assert list(item.fields.values()) == list(shown.values())
    (sheet,) = sheets.write_csv(tmp_path / "q.csv", [item], {"-tone": Task(labels={"+1": None})}, "@ann").values()
    (tmp_path / "q.csv").write_bytes(sheet.replace(b'"",', b"'+1,"))
    (answer,) = read_answers(tmp_path / "q.csv", None, "utf-8-sig")
    assert (answer.task, answer.item_id, answer.label, answer.annotator_id) == ("-tone", "-5", "+1", "@ann")


def test_a_workbook_returns_every_id_and_marks_text_that_it_cuts(tmp_path):
    texts = {
        "a\rb": "x" * 32_767,
        "a\nb": "x" * 32_768,
        "a\r\nb": "😀" * 20_000,
        "a\x07b": "\r" * 9_000,
        "_x000D_": ".",
    }
    items = [queue.Item("default", item_id, {"text": text}) for item_id, text in texts.items()]
    (book,) = sheets.write_xlsx(tmp_path / "q.xlsx", items, {"default": Task(labels={"pos": None})}, None).values()
    (tmp_path / "q.xlsx").write_bytes(book)
    assert [answer.item_id for answer in read_answers(tmp_path / "q.xlsx", None, "utf-8")] == list(texts)
    _, *shown = (row[3] for row in openpyxl.load_workbook(tmp_path / "q.xlsx").active.values)
    assert [text.endswith(CUT) for text in shown] == [False, True, True, True, False]
    assert max(len(text.encode("utf-16-le")) // 2 for text in shown) == 32_767
