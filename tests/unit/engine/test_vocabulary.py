"""When two spellings are one label."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labelcert.tasks import parse_tasks
from labelcert.vocabulary import label_key, plain_key


def task_of(**entry):
    return parse_tasks({"default": entry})["default"]


@pytest.mark.parametrize(
    "spelling", ["Yes.", "**Yes**", "**Yes.**", "*yes*.", '"yes"', "'yes'", "`yes`", "“Yes”", "Ｙｅｓ", "「yes」。"]
)
def test_decoration_does_not_make_a_label(spelling):
    assert label_key(spelling) == "yes"


@pytest.mark.parametrize(
    "spelling", ["c++", "c#", "a-", "a*", "-1", ".5", ".net", "x²", "***", ".", '""', '5"', "'90s", "so...", "_a_"]
)
def test_signs_that_mean_something_stay(spelling):
    assert label_key(spelling) == spelling


@given(st.text("aÉß10.-* \"'`“”ｙ．。", max_size=8))
def test_a_stored_key_keeps_its_meaning(spelling):
    assert label_key(plain_key(spelling)) == label_key(label_key(spelling)) == label_key(spelling)
    assert (label_key(spelling) is None) == (plain_key(spelling) is None)


def test_a_decorated_alias_names_only_that_spelling():
    task = task_of(aliases={"no.": "number", "neutral": "mixed"})
    assert [task.key(each) for each in ("No.", "no", "**Neutral**")] == ["number", "no", "mixed"]


def test_each_member_of_a_set_is_renamed_and_checked():
    task = task_of(separator="|", labels=["a", "b"], aliases={"bee": "b"})
    assert [task.machine_key(each) for each in ("BEE | a", "{b|b}", "a|c", "[]", " ")] == ["a|b", "b", None, "[]", None]
