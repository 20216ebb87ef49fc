"""`labelcert_tasks`, and the labels that answers may give."""

from types import SimpleNamespace

import pytest
from harness.synthetic import RATES

from labelcert.engine.records import AnswerTally, LabelUse, Slice
from labelcert.engine.session import Session
from labelcert.engine.settings import parse_settings
from labelcert.engine.spellings import spellings
from labelcert.errors import InputError


def table_of(*rows):
    return SimpleNamespace(records=lambda _: list(rows), distinct=lambda _: list(rows))


def settings_with(task, **contract):
    return parse_settings({"labelcert_contracts": [RATES | contract], "labelcert_tasks": {"default": task}})


@pytest.mark.parametrize(
    ("task", "hint"),
    [
        (["a"], "must map each task's name"),
        ({"label": ["a"]}, "did you mean 'labels'"),
        ({"labels": "a"}, "give a list"),
        ({"labels": [True, False]}, "put quotes around"),
        ({"labels": ["a", "A "]}, "each label once"),
        ({"labels": ["a", None]}, "give each label a name"),
        ({"aliases": ["a"]}, "give a map"),
        ({"aliases": {"a": "b", "b": "c"}}, "name the final label"),
        ({"labels": ["a"], "aliases": {"b": "c"}}, "add it there"),
    ],
)
def test_a_mistake_is_named_with_a_hint(task, hint):
    with pytest.raises(InputError, match=hint):
        settings_with(task)


def test_an_alias_renames_or_merges_declared_labels():
    labels = {"a": "First", "B": "Second", "c": "Third"}
    task = settings_with({"labels": labels, "aliases": {"a": "new", "c": "b"}}).task("default")
    assert list(task.labels.items()) == [("new", "First"), ("B", "Second")]


def test_an_answer_may_give_what_is_declared_or_what_a_source_gives():
    def accepted(settings, *answers):
        tallies = (AnswerTally("default", "ann", label, True, 1, 1, "i", None, None, "i") for label in answers)
        rows = spellings(
            Session(settings, pytest.fail),
            slices=table_of(Slice("default", "all", "llm", "", "", "Neutral", 1, 1, "i", 0)),
            answer_tallies=table_of(*tallies),
            accepted=[table_of(LabelUse("default", "imported"))],
        )
        return {row.spelling: row.label for row in rows if row.is_accepted and row.spelling in answers}

    answers = ("neutral", "nuetral", "", "IMPORTED", "rare", "mixed", "3.5")
    always = {"": None, "IMPORTED": "IMPORTED"}
    assert accepted(settings_with(None), *answers) == always | {"neutral": "Neutral"}
    assert accepted(settings_with(None, labels=["rare"]), *answers).keys() == {*always, "neutral", "rare"}
    assert accepted(settings_with(None, score_range=[1, 5]), *answers).keys() == {*always, "neutral", "3.5"}
    declared = {"labels": {"Mixed": "Both", "Rare": None}, "aliases": {"neutral": "mixed", "NUETRAL": "mixed"}}
    assert accepted(settings_with(declared), *answers) == always | {"rare": "Rare"} | dict.fromkeys(
        ("neutral", "nuetral", "mixed"), "Mixed"
    )
