"""`labelcert verify --labels`."""

from datetime import date

import numpy as np
import openpyxl
import pytest
from cli.support import invoke, write_csv
from harness import synthetic
from harness.copied import Copied
from harness.moving import Stream
from harness.synthetic import RATES


@pytest.fixture
def checked(bundle, stream, tmp_path):
    """The report on a file that `change` makes from the rows of labelcert_labels."""

    def check(change, columns=("item_id", "label"), code=0, **form):
        rows = [[row[name] for name in columns] for row in change(stream.table("labels"))]
        path = write_csv(tmp_path / "delivered.csv", [[name.title() for name in columns], *rows], **form)
        return " ".join(invoke("verify", bundle, "--labels", path, code=code).output.split())

    return check


def kept(rows):
    return [row for row in rows if row["decision"] == "machine"]


def reviewed(rows):
    return [row | {"label": "pos", "decision": "human"} if row["decision"] == "review" else row for row in rows]


def test_the_kept_rows_hold_however_they_are_saved(checked, stream):
    report = checked(
        lambda rows: [row | {"label": row["label"].upper()} for row in kept(rows)], encoding="utf-8-sig", delimiter=";"
    )
    assert f"has every label that is certified, and {len(kept(stream.table('labels'))):,} rows match." in report


def test_a_file_may_hold_other_periods_and_rows_that_people_reviewed(checked, stream):
    columns = ("item_id", "label", "decision", "period")
    report = checked(lambda rows: [*reviewed(rows), rows[0] | {"period": "other"}], columns)
    assert (
        f"Not checked: {len(stream.table('labels', decision='review'))} rows" in report
        and "1 row of other contracts" in report
    )


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda rows: kept(rows)[1:], "lacks 1 item that the result covers"),
        (
            lambda rows: [kept(rows)[0] | {"label": "odd"}, *kept(rows)],
            "another label than the bundle on 1 item",
        ),
        (lambda rows: [row | {"label": row["label"] or row["machine_label"]} for row in rows], "does not cover on"),
        (lambda rows: [*kept(rows), {"item_id": "new", "label": "pos"}], "does not cover on 1 item, such as 'new'"),
        (lambda rows: [], "No row of delivered.csv"),
    ],
    ids=["a row missing", "a label changed", "review rows passed off", "a row added", "no rows"],
)
def test_a_file_that_is_not_the_certified_one_fails(checked, change, fault):
    assert fault in checked(change, code=4)


def test_a_file_without_labels_is_named_as_such(checked):
    assert "it needs item_id and label" in checked(kept, ("item_id", "confidence"), code=1)


def test_a_row_with_a_blank_period_is_not_passed_over(checked):
    columns = ("item_id", "label", "period")
    assert "another label" in checked(
        lambda rows: [*kept(rows), kept(rows)[0] | {"label": "odd", "period": ""}], columns, 4
    )
    assert "Its period is 'other'" in checked(lambda rows: [rows[0] | {"period": "other"}], columns, 4)


@pytest.mark.slow
def test_a_workbooks_dates_are_periods_and_a_rate_certifies_no_label(tmp_path):
    data, stream = synthetic.labelled(40), Stream([RATES], np.random.default_rng(0), queue_size=40)
    stream.add(data, period="2026-01-05").play()
    book = openpyxl.Workbook()
    book.active.append(["item_id", "label", "period"])
    for item, label in zip(data.item_id, data.machine.tolist(), strict=True):
        book.active.append([item, label, date(2026, 1, 5)])
    book.save(tmp_path / "labels.xlsx")
    report = invoke("verify", Copied(stream.study).bundle(tmp_path / "b.zip"), "--labels", tmp_path / "labels.xlsx")
    assert "no single one is certified, and 40 rows match" in " ".join(report.output.split())
