"""Exports where several tasks ask about the same items."""

import csv
from itertools import groupby

import openpyxl
import pytest
from cli.support import POLICIES, forget_answers, project_of_two_tasks, run

from labelcert.cli import queue


@pytest.fixture(scope="module")
def two_tasks(request, tmp_path_factory):
    project = project_of_two_tasks(tmp_path_factory.mktemp("two_tasks"), request.config.option.warehouse)
    yield project
    project.warehouse.close()


@pytest.mark.parametrize(("limit", "ids"), [(1, "aa"), (2, "aa"), (3, "aab"), (4, "aab"), (5, "aabcc"), (9, "aabccd")])
def test_a_limit_never_splits_an_item(limit, ids):
    items = [queue.Item(str(number), item_id, {}) for number, item_id in enumerate("aabccd")]
    assert "".join(item.item_id for item in queue.first_rows(items, limit)) == ids


@pytest.mark.slow
def test_an_items_rows_are_adjacent_and_come_back_to_their_own_tasks(two_tasks, tmp_path):
    path = tmp_path / "queue.xlsx"
    assert "16 questions on 10 items" in run(two_tasks, "export", path)
    book = openpyxl.load_workbook(path)
    header, *lines = book.active.rows
    rows = [{name.value: cell for name, cell in zip(header, line, strict=True)} for line in lines]
    runs = [(item, list(own)) for item, own in groupby(rows, lambda row: row["item_id"].value)]
    earliest = sorted(two_tasks.table("queue"), key=lambda row: (row["position"], row["task"]))
    assert [item for item, _ in runs] == list(dict.fromkeys(row["item_id"] for row in earliest))
    assert [row for row in rows if row["text"].border.top.style] == [own[0] for _, own in runs]

    given = {POLICIES["abuse"]: "no", "Choose the label for “spam”.": "yes"}
    for row in rows:
        row["label"].value = given[row["task_question"].value]
    book.save(path)
    run(two_tasks, "import", path, "--blind", "--annotator", "ann")
    found = {(row["task"], row["item_id"], row["label"]) for row in two_tasks.table("imported_answers")}
    forget_answers(two_tasks)
    assert found == {(row["task"], row["item_id"], "yes" if row["task"] == "spam" else "no") for row in earliest}

    limit = rows.index(next(own for _, own in runs[1:] if len(own) == 2)[0]) + 1  # the middle of an item
    assert "--limit left out" in run(two_tasks, "export", tmp_path / "part.csv", "--limit", limit)
    with open(tmp_path / "part.csv", encoding="utf-8-sig") as file:
        assert [row["item_id"] for row in csv.DictReader(file)] == [row["item_id"].value for row in rows[: limit - 1]]
