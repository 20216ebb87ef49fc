"""The queue out and the answers back, on a real warehouse."""

import csv
import json

import openpyxl
import pytest
from cli.support import AWKWARD, LABELS, TEXTS, built_project, run, saved, verified, write_csv


@pytest.mark.spark
def test_a_workbook_keeps_text_as_text_and_comes_back(built, tmp_path):
    path = tmp_path / "queue.xlsx"
    run(built, "export", path, "--annotator", "O'Neil, A")
    book = openpyxl.load_workbook(path)
    header, *lines = book["queue"].rows
    rows = [dict(zip((cell.value for cell in header), line, strict=True)) for line in lines]
    assert list(rows[0]) == ["position", "task", "item_id", "text", "its_id", "label", "annotator_id"]
    assert {row["item_id"].value: row["text"].value for row in rows} == TEXTS
    assert {cell.data_type for row in rows for cell in row.values() if cell.value} == {"s"}
    (drop_down,) = book["queue"].data_validations.dataValidation
    assert all(row["label"].coordinate in drop_down and row["label"].value is None for row in rows)
    assert [cell.value for (cell,) in book["labels"][drop_down.formula1.split("!")[1]]] == [*LABELS, "(skip)"]

    given = {"007": AWKWARD, "7": "NEGATIVE", "12345678901234567890": "(skip)"}
    for row in rows:
        row["label"].value = given.get(row["item_id"].value)
    book.save(path)
    assert "--blind" in run(built, "import", path, code=1)
    report = run(built, "import", path, "--blind", "--json")
    assert (report["added"], report["skips"], report["left_out"]["not_answered"]) == (3, 1, 9)
    assert "Left out: 9 not answered yet, 3 already imported." in run(built, "import", path, "--blind")
    expected = given | {"7": "Negative", "12345678901234567890": None}
    assert saved(built) == {(item, "O'Neil, A", label, True) for item, label in expected.items()}

    run(built, "export", tmp_path / "rest.csv", "--annotator", "o'neil, a")
    with (tmp_path / "rest.csv").open(encoding="utf-8-sig", newline="") as file:
        rest = list(csv.DictReader(file))
    assert {row["item_id"].lstrip("'") for row in rest} == TEXTS.keys() - given.keys()
    assert not [cell for row in rest for cell in row.values() if cell.startswith(("=", "+", "-", "@"))]
    assert "may hold answers" in run(built, "export", path, code=1)


def test_a_mangled_sheet_is_imported_whole_or_not_at_all(built, tmp_path):
    rows = [
        ["Round 1"],
        [],
        ["Item ID", "Label", "Notes"],
        ["42", "POSITIVE ", "?"],
        [],
        ["ab-1", "negative"],
        ["'-5", "odd"],
    ]
    path = write_csv(
        tmp_path / "sheet.csv", [*rows, ["i77", "positive"], ["7", "positive"]], "utf-8-sig", delimiter=";"
    )
    refusal = run(built, "import", path, "--blind", "--annotator", "ann", code=1)
    for problem in ("line 7: 'odd' is not one", "line 8: the predictions have no item 'i77'", "line 9: the id '7' may"):
        assert problem in refusal
    write_csv(path, rows, "utf-8-sig", delimiter=";")
    options = ["--not-blind", "--annotator", "ann", "--add-label", "Odd"]
    assert "Would add 3 answers" in run(built, "import", path, *options, "--dry-run")
    assert saved(built) == set()
    assert "were matched: '0042', 'Ab-1'." in run(built, "import", path, *options)
    assert saved(built) == {
        ("0042", "ann", "positive", False),
        ("Ab-1", "ann", "Negative", False),
        ("-5", "ann", "Odd", False),
    }


@pytest.mark.parametrize("tool", ["label-studio", "argilla", "potato"])
def test_no_export_tells_the_machines_answer(built, tmp_path, tool):
    items, config = sorted(
        run(built, "export", tmp_path, "--format", tool, "--json")["files"],
        key=lambda name: "config" in name or "settings" in name,
    )
    with open(items, encoding="utf-8") as items, open(config, encoding="utf-8") as config:
        shown, offered = items.read(), config.read()
    assert all(item in shown for item in TEXTS) and "positive" in offered
    assert not [word for word in ("positive", "Negative", "secret-llm", "0.987", "predict") if word in shown]


def test_argilla_keeps_a_record_open_for_as_many_answers_as_the_queue_needs(built, tmp_path):
    for answered, needed in ((["i1"], 2), (TEXTS, 1)):
        path = write_csv(tmp_path / "ann.csv", [["item_id", "label"], *([item, "positive"] for item in answered)])
        run(built, "import", path, "--blind", "--annotator", "ann", "--exact-ids")
        run(built, "export", tmp_path, "--format", "argilla", "--force")
        settings = json.loads((tmp_path / "settings.json").read_text())
        assert settings["distribution"] == {"strategy": "overlap", "min_submitted": needed}


def test_a_repeated_command_neither_doubles_an_import_nor_undoes_an_earlier_one(built, tmp_path):
    for item in ("i1", "i2"):
        path = write_csv(tmp_path / "queue.csv", [["item_id", "label"], [item, "positive"]])
        run(built, "import", path, "--blind", "--annotator", "ann")
    assert "imported as the answers of ann" in run(built, "import", path, "--blind", "--annotator", "anne", code=1)
    run(built, "import", "--undo", path)
    assert "1 answer  the last at" in run(built, "import", "--undo", path, code=1)
    assert saved(built) == {("i1", "ann", "positive", True)}


def test_an_item_is_not_offered_to_one_who_answered_it_in_sight_of_the_machine(built, tmp_path):
    path = write_csv(tmp_path / "seen.csv", [["item_id", "label"], ["i1", "positive"]])
    run(built, "import", path, "--not-blind", "--annotator", "ann")
    for person, count in (("Ann", len(TEXTS) - 1), ("bo", len(TEXTS))):
        assert run(built, "export", tmp_path / f"{person}.csv", "--annotator", person, "--json")["items"] == count


def test_a_ledger_that_lost_rows_is_not_sealed_again(built, tmp_path):
    path = write_csv(
        tmp_path / "a.csv", [["item_id", "label", "annotator_id", "is_blind"], ["i1", "positive", "a", "yes"]]
    )
    run(built, "import", path)
    table = f"{built.warehouse.schema}.labelcert_imported_answers"
    built.warehouse.execute(f"truncate table {table}")
    assert "lost rows" in run(built, "import", path, code=1)
    built.warehouse.execute(f"insert into {table} (task) values ('put back')")


@pytest.mark.slow
def test_a_botched_import_is_taken_back_and_read_afresh(request, tmp_path):
    project = built_project(tmp_path, request.config.option.warehouse)
    request.addfinalizer(project.warehouse.close)
    path, header = tmp_path / "round.csv", ["item_id", "annotator_id", "label"]
    run(project, "import", write_csv(path, [header, *([item, "a", AWKWARD] for item in TEXTS)]), "--blind")
    run(project, "import", write_csv(path, [header, *([item, "b", "negative"] for item in TEXTS)]), "--blind")
    status = run(project, "status", "--json", code=3)
    assert (status["queue_items"], status["next_step"]) == (0, "run `labelcert build` to read 24 new answers.")
    project.build()

    write_csv(path, [header, *([item, "B", AWKWARD] for item in TEXTS)])
    origin = project.table("imported_answers", annotator_id="b")[0]["origin"]
    assert f"--undo '{origin}'" in run(project, "import", path, "--blind")
    assert origin in run(project, "import", "--undo", path, code=1)
    assert "A build has frozen 12 of them" in run(project, "import", "--undo", origin)
    assert "changes nothing" in run(project, "import", path, "--blind")
    assert saved(project) == {(item, person, AWKWARD, True) for item in TEXTS for person in "ab"}

    project.vars["labelcert_contracts"][0]["frame"] = 2
    project.build()
    assert project.table("prevalence", label=AWKWARD)[0]["estimate"] == 1
    page = run(project, "certificate", "--format", "html")
    assert "&#34;a&#34; \\ {{ x }}; -- &lt;b&gt;$5&lt;/b&gt; 日本語" in page and "<b>" not in page
    sheet = write_csv(tmp_path / "delivered.csv", [["item_id", "label"], *((item, AWKWARD) for item in TEXTS)])
    assert "12 rows match" in verified(project, "--labels", sheet)
    run(project, "export", tmp_path / "none.csv", code=5)
