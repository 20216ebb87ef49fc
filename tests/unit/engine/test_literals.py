"""Users' text stays text in SQL."""

import duckdb
import numpy as np
import pytest
import sqlglot
from hypothesis import given, settings
from hypothesis import strategies as st

from dbt_labelcert.literals import band_of, lists, literal, selects
from labelcert.macros import render
from labelcert.stats import grid

TEXT = st.text(st.sampled_from("'\"\\\n\r\t;-/*{}%`日 an0"), max_size=12)
NUMBER = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize("dialect", ["duckdb", "postgres", "spark", "databricks", "snowflake", "bigquery"])
@settings(derandomize=True, deadline=None)
@given(TEXT)
def test_text_is_one_literal_with_the_same_text(dialect, text):
    for quoted in (literal(text, dialect), render("_literal", text, dialect=dialect.replace("databricks", "spark"))):
        (parsed,) = sqlglot.parse_one(f"select {quoted}", dialect).expressions
        assert parsed.is_string and parsed.this == text


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(TEXT | st.none(), NUMBER | st.none(), st.integers(0, 2**52)), min_size=1, max_size=4))
def test_rows_come_back_exactly(rows):
    types = {"words": "text", "number": "double", "whole": "bigint"}
    (select,) = selects([dict(zip(types, row, strict=True)) for row in rows], types, "duckdb")
    assert duckdb.sql(select).fetchall() == rows


def test_long_ids_are_looked_up_in_lists_that_bigquery_takes():
    ids = [f"{number:0300}" for number in range(4000)]
    batches = lists(ids * 2, "bigquery")
    assert max(map(len, batches)) < 1_000_000
    assert ", ".join(batches) == ", ".join(f"'{item}'" for item in ids)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(NUMBER, unique=True, max_size=9), NUMBER)
def test_sql_and_python_agree_on_bands(cuts, value):
    cuts = sorted(cuts, reverse=True)
    values = np.array([value, np.nan, *cuts])
    stated = [{"value": None if np.isnan(each) else float(each)} for each in values]
    (rows,) = selects(stated, {"value": "double"}, "duckdb")
    found = duckdb.sql(f"select {band_of('value', cuts, 'duckdb')} from ({rows})").fetchall()
    assert [band for (band,) in found] == grid.band_of(values, np.array(cuts)).tolist()
