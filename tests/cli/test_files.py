"""Files as people, Windows and spreadsheets save them."""

import gzip

import duckdb
import openpyxl
import pytest

from labelcert.cli.files.predictions import read_predictions
from labelcert.errors import InputError

CLEAN = 'item_id,label,confidence,text\n007,pos,0.5,é\n7,,,"a, ""b""\nc"\n'
ROWS = [
    {"item_id": "007", "label": "pos", "confidence": "0.5", "text": "é", "source": "model"},
    {"item_id": "7", "label": "", "confidence": "", "text": 'a, "b"\nc', "source": "model"},
]
UNSORTED = ["31/01/2025", "1/31/25", "31.01.2025", "01-2025", "Q1 2025", "31 Jan 2025", "March", "2025-Sep"]


def rows_of(path, encoding="utf-8-sig", renames=None):
    return [record.cells for record in read_predictions(path, encoding, renames or {}).records]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        "Reviews; by label, March\n\n" + CLEAN + ",,,\n  \n",
        'sep=;\r\nItem ID;LABEL;Confidence;Text\r\n007;pos;0,5;é\r\n;;;\r\n7;;n/a;"a, ""b""\nc"\r\n',
        'id\tlabel\tconfidence\ttext\n 007 \tpos \t50%\té\n7\t\tNaN\t"a, ""b""\nc"',
        'text, item_id, label, confidence\né, 007, pos, 5e-1,,\ntext,item_id,label,confidence\n"a, ""b""\nc", 7\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "p.csv").write_bytes(text.encode())
    assert rows_of(tmp_path / "p.csv") == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("item_id,guess\n1,a\n", "no column 'label'.*--column label=YOURS"),
        ("item_id,label,Label\n1,a,b\n", "line 1: two columns are named 'label'"),
        ("item_id,label\n1,a\n2,a,b\n", "line 3 has 3 cells"),
        ('item_id,label\n1,"a\n2,b\n', "line 2: a quote is out of place"),
        ("item_id,label,confidence\n1,a,0.5\nTotal,,0.5\n", "line 3 is a total"),
        ("item_id,label\n1.23457E+18,a\n", "line 2: a spreadsheet has rounded the id"),
        *((f"item_id,label,period\n1,a,{period}\n", "do not sort by time") for period in UNSORTED),
        ("item_id,label\n\n,a\n", "line 3 has no item_id"),
        ("item_id,label,confidence\n1,a,high\n", "line 2: the confidence is 'high'"),
        ('item_id,label,confidence\n1,a,"1,234"\n', "decimals or thousands"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(tmp_path, text, message):
    (tmp_path / "p.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        rows_of(tmp_path / "p.csv")


@pytest.mark.parametrize("period", ["2025-01-31", "2025/01/31 00:00", "2025-Q1", "w9", "week 12", "2025", "market 2"])
def test_a_period_that_sorts_by_time_is_taken_as_it_is(tmp_path, period):
    (tmp_path / "p.csv").write_text(f"item_id,label,period\n1e5,a,{period}\n")
    assert [(row["item_id"], row["period"]) for row in rows_of(tmp_path / "p.csv")] == [("1e5", period)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(tmp_path, encoding):
    (tmp_path / "p.csv").write_bytes(CLEAN.encode(encoding))
    assert rows_of(tmp_path / "p.csv", encoding) == ROWS
    with pytest.raises(InputError, match="--encoding"):
        rows_of(tmp_path / "p.csv")


def test_a_workbook_is_read_from_the_sheet_that_has_the_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "for", "the", "whole", "team"])
    sheet = book.create_sheet()
    for row in [["March"], [], list(ROWS[0])[:4], ["007", "pos", 0.5, "é"], [7.0, None, None, 'a, "b"\nc']]:
        sheet.append(row)
    book.save(tmp_path / "p.xlsx")
    assert rows_of(tmp_path / "p.xlsx") == ROWS
    book.copy_worksheet(sheet)
    book.save(tmp_path / "p.xlsx")
    with pytest.raises(InputError, match="a table on each of the sheets"):
        rows_of(tmp_path / "p.xlsx")


def test_parquet_values_are_spelled_as_the_package_spells_them(tmp_path):
    rows = "select 10.0::double as id, true as guess, 0.93::float as confidence union all select 2.5, null, 'nan'"
    duckdb.sql(rows).write_parquet(str(tmp_path / "p.parquet"))
    found = rows_of(tmp_path / "p.parquet", renames={"label": "guess"})
    assert [(row["item_id"], row["label"], row["confidence"]) for row in found] == [
        ("10", "true", "0.93"),
        ("2.5", "", ""),
    ]


@pytest.mark.parametrize("name", ["p.parquet", "p.xlsx", "p.xls"])
def test_a_file_of_another_kind_is_refused(tmp_path, name):
    (tmp_path / name).write_text(CLEAN)
    with pytest.raises(InputError, match=name):
        rows_of(tmp_path / name)


LINES = '{"Item ID": "007", "label": "pos", "confidence": 0.5, "text": "é"}\r\n\r\n'
LINES += '{"text": "a, \\"b\\"\\nc", "Item ID": 7, "confidence": NaN}\n'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.jsonl", LINES),
        ("p.NDJSON.GZ", LINES),
        ("p.json", "[" + LINES.replace("\r\n\r\n", ",") + "]"),
        ("p.csv.gz", "\ufeff" + CLEAN),
    ],
)
def test_json_and_gzip_read_as_the_plain_table(tmp_path, name, text):
    (tmp_path / name).write_bytes(gzip.compress(text.encode()) if name.lower().endswith(".gz") else text.encode())
    assert rows_of(tmp_path / name) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.jsonl", LINES.encode() + b'{"item_id": 8,\n', "line 4 is not JSON"),
        ("p.jsonl", b"[1]", "line 1 is not an object"),
        ("p.jsonl", b"", "is empty"),
        ("p.json", LINES.encode(), "an object a line as .jsonl"),
        ("p.json", b'{"item_id": [1]}', "is not a list"),
        ("p.csv.gz", CLEAN.encode(), "not a whole gzip file"),
        ("p.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "not a whole gzip file"),
        ("p.xlsx.gz", b"", "unpack it first"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else value,
)
def test_broken_json_and_gzip_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        rows_of(tmp_path / name)
