"""Which answers are saved, and as what."""

from datetime import datetime

import pytest

from labelcert.cli.answers.checking import ImportOptions, Known, ledger_rows
from labelcert.cli.answers.ledger import plan
from labelcert.cli.answers.matching import Ids, Labels
from labelcert.cli.choices import choices_for
from labelcert.cli.formats.answer import Answer
from labelcert.engine.settings import Settings
from labelcert.errors import InputError
from labelcert.tasks import Task


def labels_of(*labels):
    return Labels(choices_for("t", Task(labels=dict.fromkeys(labels), aliases={"good": labels[0]}), {}))


ITEMS = ["007", "7", "0042", "Ab", "-5", "08", "008", "a\rb"]
TASK = Known(Ids(ITEMS, ITEMS, queued=ITEMS, in_file=["7", "007"]), labels_of("pos", "neg"))
SETTINGS = Settings(tasks={"t": Task(aliases={"good": "pos"})})
NOON = "2025-01-01 12:00:00"


@pytest.mark.parametrize(
    ("given", "item"), [("7", "7"), ("007", "007"), ("42", "0042"), ("42.0", "0042"), ("AB", "Ab"), ("a\nb", "a\rb")]
)
def test_an_id_that_a_spreadsheet_changed_finds_its_item(given, item):
    assert TASK.ids.match(given, "here") == item


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("7", "any of '7', '007'"),
        ("8", "any of"),
        ("42", "any of '42', '0042'"),
        ("9", "no item '9'"),
        ("1.23E+19", "rounded"),
    ],
)
def test_a_doubtful_id_is_never_guessed(given, message):
    with pytest.raises(InputError, match=message):
        Ids([*ITEMS, "42"], ITEMS, queued=["007"], in_file=[given]).match(given, "here")


@pytest.mark.parametrize("given", ["2025010100000120", "2025010100000130"])
def test_a_long_id_rounded_to_another_items_is_not_taken_as_that_item(given):
    asked = "2025010100000127"
    with pytest.raises(InputError, match="rounded to 15 digits"):
        Ids([asked, given], [asked], [asked], in_file=[given]).match(given, "here")
    assert Ids([asked, given], [asked], [asked], in_file=[given, asked]).match(given, "here") == given


def test_labels_are_matched_as_builds_compare_them():
    labels = labels_of("Pos", "01", "+1", "-1", "true", "skip")
    given = ["POS", "01", "+1", "-1", "-1.0", "TRUE", "Skip", "(SKIP)"]
    assert [labels.match(label, "here") for label in given] == ["Pos", "01", "+1", "-1", "-1", "true", "skip", None]
    assert labels_of("01", "02").match("2", "here") == "02"
    with pytest.raises(InputError, match=r"'poss' is not one .* did you mean 'Pos'.*--add-label"):
        labels.match("poss", "here")


def rows_for(*answers, tasks=("default",), **options):
    return ledger_rows(answers, dict.fromkeys(tasks, TASK), ImportOptions(annotator="ann", **options), "file")


@pytest.mark.parametrize(
    ("evidence", "option", "is_blind"),
    [(False, True, False), (True, False, False), (None, True, True), (True, None, True)],
)
def test_blind_never_overrides_the_evidence(evidence, option, is_blind):
    assert rows_for(Answer("here", "7", "pos", is_blind=evidence), blind=option)[0]["is_blind"] is is_blind


def test_times_are_stored_in_utc_and_never_guessed():
    assert rows_for(Answer("here", "7", "pos", labeled_at="2025-01-01T14:00:00.5+02:00"))[0]["labeled_at"] == NOON
    with pytest.raises(InputError, match="labeled_at is '01/02/2025'"):
        rows_for(Answer("here", "7", "pos", labeled_at="01/02/2025"))


def test_two_answers_at_one_time_are_refused():
    with pytest.raises(InputError, match="line 3: Ann gives item '7' the label 'neg', but 'pos' in line 2"):
        rows_for(Answer("line 2", "7", "pos"), Answer("line 3", "7", "neg", "Ann"))
    assert len(rows_for(Answer("line 2", "7", "pos"), Answer("line 3", "7", "good"))) == 2


def test_an_answer_must_name_one_of_several_tasks():
    assert rows_for(Answer("here", "7", "pos", task="TONE"), tasks=["tone", "topic"])[0]["task"] == "tone"
    assert rows_for(Answer("here", "7", "pos"), tasks=["tone", "topic"], task="topic")[0]["task"] == "topic"
    with pytest.raises(InputError, match="does not name its task"):
        rows_for(Answer("here", "7", "pos"), tasks=["tone", "topic"])


def row(label, is_blind=True, labeled_at=NOON):
    return {
        "task": "t",
        "item_id": "7",
        "annotator_id": "a",
        "label": label,
        "is_blind": is_blind,
        "labeled_at": labeled_at,
        "origin": "file",
    }


@pytest.mark.parametrize(
    ("held", "new", "added", "warnings"),
    [
        (row("pos"), row("POS"), [], []),
        (row("good"), row("pos"), [], []),
        (row("pos"), row("neg"), [], ["changed"]),
        (row("pos"), row(None), [], ["changed"]),
        (row(None), row(None), [], []),
        (row(None), row("pos"), [row("pos")], []),
        (row("pos", False), row("pos"), [], []),
        (row(None, False), row("pos"), [row("pos", False)], []),
        (row("pos"), row("pos", False), [], ["was blind"]),
    ],
)
def test_the_first_answer_stands(held, new, added, warnings):
    result = plan([new], [held], [], [], SETTINGS)
    assert (result.added, list(result.warnings)) == (added, warnings)


def test_the_earliest_of_a_files_answers_is_the_first():
    assert plan([row("neg", labeled_at="2025-01-02 00:00:00"), row("pos")], [], [], [], SETTINGS).added == [row("pos")]


def test_an_alias_of_a_frozen_answer_is_no_surprise():
    assert not plan([row("good")], [], [], [row("pos")], SETTINGS).warnings


def test_an_answer_never_shares_its_time_with_one_in_the_users_table():
    theirs = row("pos", labeled_at=datetime(2025, 1, 1, 12))
    result = plan([row("neg")], [], [theirs], [theirs], SETTINGS)
    assert (result.added, list(result.warnings)) == ([row("neg", labeled_at="2025-01-01 12:00:01")], ["frozen"])


@pytest.mark.parametrize(
    ("seen_at", "is_added"), [(None, False), (datetime(2025, 1, 1, 11), False), (datetime(2025, 1, 1, 13), True)]
)
def test_who_saw_the_machines_label_in_the_users_table_cannot_answer_blind_later(seen_at, is_added):
    result = plan([row("neg")], [], [row("pos", False, seen_at)], [], SETTINGS)
    assert (len(result.added), result.skipped["seen before"]) == (is_added, not is_added)
