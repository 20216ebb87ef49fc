"""The labels that people are offered, and those that a file may hold."""

import json
import random
from collections import Counter
from xml.etree import ElementTree

import openpyxl
import pytest
import yaml
from cli.support import AWKWARD, MEANING, QUESTION, RENAMED, run, saved, write_csv

from labelcert.cli import queue
from labelcert.cli.answers.matching import Labels
from labelcert.cli.choices import allowed_scores, choices_for
from labelcert.cli.formats import sheets
from labelcert.cli.page.keys import number_keys
from labelcert.cli.real_labels import item_counts
from labelcert.contracts import parse_contract
from labelcert.errors import InputError
from labelcert.tasks import Task

CLASSES = {"positive": 900, "neutral": 600, "negative": 400}


def offered(machine, task=None, **options):
    return list(choices_for("t", task or Task(), machine, **options).offered().labels)


@pytest.mark.parametrize(
    "stray",
    [
        {f"Review {number} is neutral": 1 for number in range(250)},
        {f"Review {number} is neutral": 3 for number in range(250)},
        {f"{number}: neutral": 2 for number in range(250)},
        {"The lamp review is negative": 30},
        {"sounds happy with the kettle": 1},
    ],
)
def test_stray_output_is_neither_offered_nor_named(stray):
    choices = choices_for("t", Task(), CLASSES | stray, imported=list(stray))
    assert list(choices.offered().labels) == ["negative", "neutral", "positive"]
    (note,) = choices.notes
    assert f"{len(stray)} rare machine label" in note and not [label for label in stray if label in note]
    assert Labels(choices).match(min(stray), "here") == min(stray)


@pytest.mark.parametrize("label", ["very negative", "neither positive nor negative", "not about the product"])
def test_a_rare_class_is_offered(label):
    assert label in offered(CLASSES | {label: 3})


@pytest.mark.parametrize("name", ["{}", "class_{:03}", "kind {} of bird"])
def test_a_thousand_small_classes_are_all_offered_without_the_stray_output(name):
    rng = random.Random(0)
    counts = Counter(name.format(number) for number in (*range(1_000), *rng.choices(range(1_000), k=7_000)))
    assert min(counts.values()) < 3
    stray = {f"Image {number} shows {name.format(number)}": 1 for number in range(500)}
    assert set(offered(dict(counts) | stray)) == set(counts)


def test_an_item_counts_once_however_many_runs_labelled_it():
    slices = [{"label": "once", "run": run, "row_count": 1, "example_item": "7"} for run in range(5)]
    slices += [{"label": "daily", "run": run, "row_count": 1, "example_item": str(run)} for run in range(5)]
    slices += [
        {"label": label, "run": 0, "row_count": count, "example_item": "7"}
        for label, count in (("Mixed", 4), ("neutral", 9), ("", 3))
    ]
    assert item_counts(slices, Task(aliases={"neutral": "mixed"})) == {"once": 1, "daily": 5, "mixed": 13}


def test_declared_labels_are_exactly_the_choices():
    task = Task(labels=dict.fromkeys(["positive", "Mixed", "unheard of"]), aliases={"neutral": "Mixed"})
    choices = choices_for("t", task, CLASSES | {"7 is neutral": 1}, ["older"], ["NEUTRAL", "extra"])
    assert list(choices.offered().labels) == ["positive", "Mixed", "unheard of", "extra"]
    assert "also gives 'negative' on task 't'" in choices.notes[0]
    labels = Labels(choices)
    assert [labels.match(given, "here") for given in ("MIXED", "Neutral", "older")] == ["Mixed", "neutral", "older"]
    for given in ("negative", "7 is neutral"):
        with pytest.raises(InputError, match="labelcert_tasks"):
            labels.match(given, "here")


def test_without_declared_labels_those_that_people_added_stay_on_offer():
    assert offered({"10": 5, "9": 5}, imported=["other"], added=["Also"]) == ["9", "10", "Also", "other"]
    with pytest.raises(InputError, match="fewer than two labels"):
        offered({"ham": 99, "Mail 7 is spam": 1})


def test_a_score_may_lie_between_the_labels():
    declared = Task(labels=dict.fromkeys(["1", "2.5", "5"]))
    assert Labels(choices_for("t", Task(), {"1.5": 1, "4": 1})).match("3.25", "here") == "3.25"
    assert Labels(choices_for("t", declared, {}, score_range=(1, 5))).match("3.25", "here") == "3.25"
    for given, ends in (("3.25", None), ("6", (1, 5))):
        with pytest.raises(InputError, match="not one of the task's labels"):
            Labels(choices_for("t", declared, {"2.5": 9}, score_range=ends)).match(given, "here")


@pytest.mark.parametrize(
    ("labels", "keys"),
    [
        (["ham", "spam", "top 5 offer"], "123"),
        (["0", "1"], "01"),
        (["1.0", "3.0", "5.0"], "135"),
        (["5 stars", "1 star"], "51"),
        (["class-0", "class-1"], "01"),
        (["-1", "0", "1"], None),
        (["0", "0.5", "1"], None),
        (["0", "unsure"], None),
        (["level 0", "level 1", "none"], None),
        ([str(score) for score in range(1, 11)], None),
        (list("abcdefghijk"), None),
    ],
)
def test_a_number_key_stands_for_no_other_number(labels, keys):
    assert number_keys(labels) == (keys and list(keys))


def test_a_csv_with_many_labels_comes_with_a_list_of_them(tmp_path):
    task = Task("Which bird?", {f"bird {number}": f"has {number} spots" for number in range(40)})
    files = sheets.write_csv(tmp_path / "q.csv", [queue.Item("t", "7", {})], {"t": task}, None)
    lines = files[tmp_path / "q.labels.txt"].decode().splitlines()
    assert lines == ["Task t: Which bird?", *(f"bird {n}: has {n} spots" for n in range(40)), "(skip)"]


@pytest.mark.slow
def test_every_export_asks_the_declared_question_and_an_alias_comes_back(built, tmp_path):
    def exported(name, *options):
        report = run(built, "export", tmp_path / name, *options, *RENAMED, "--json")
        assert report["labels"] == {"default": ["positive", AWKWARD, "bad"]}
        return tmp_path / name

    lines = [f"positive: {MEANING}", AWKWARD, "bad: wants $5 back"]
    sheet = exported("q.csv").read_text(encoding="utf-8").replace('""', '"')
    assert QUESTION in sheet and " | ".join(lines) in sheet

    book = openpyxl.load_workbook(exported("q.xlsx"))
    header, first, *_ = book["queue"].values
    assert first[header.index("task_question")] == QUESTION
    assert [label for (label,) in book["labels"].values] == ["positive", AWKWARD, "bad", "(skip)"]
    assert [line for (line,) in book["what the labels mean"].values][1:4] == lines

    view = ElementTree.parse(exported("ls", "--format", "label-studio") / "config.xml")
    assert view.findall("Header")[-1].get("value") == QUESTION.replace("$", "＄")
    shown = [(choice.get("value").replace("＄", "$"), choice.get("alias")) for choice in view.iter("Choice")]
    assert shown == list(zip(lines, ["positive", AWKWARD, "bad"], strict=True))

    (question,) = json.loads((exported("ar", "--format", "argilla") / "settings.json").read_text())["questions"]
    assert question["title"] == QUESTION
    assert [option["text"] for option in question["settings"]["options"]] == [*lines, "(skip)"]

    config = (exported("po", "--format", "potato") / "config.yaml").read_text()
    (scheme,) = yaml.safe_load(config.replace("\\u2060", ""))["annotation_schemes"]
    assert scheme["description"] == QUESTION
    assert [label["displayed_label"] for label in scheme["labels"]] == [*lines, "(skip)"]

    book["queue"].cell(2, header.index("label") + 1).value = "NEGATIVE"
    book.save(tmp_path / "q.xlsx")
    options, item = ["--blind", "--annotator", "ann", *RENAMED, "--json"], first[header.index("item_id")]
    assert run(built, "import", tmp_path / "q.xlsx", *options)["added"] == 1
    again = run(built, "import", write_csv(tmp_path / "a.csv", [["item_id", "label"], [item, "bad"]]), *options)
    assert again["left_out"]["already_imported"] == 1
    assert saved(built) == {(item, "ann", "negative", True)}


def test_a_score_must_suit_every_contract_on_its_task():
    mean = parse_contract({"id": "mean", "kind": "ppi", "score_range": [1, 5], "task": "stars"})
    stand_in = parse_contract({"id": "stand_in", "kind": "alt_test", "scoring": "rmse", "task": "stars"})
    assert allowed_scores([mean, stand_in], "stars") == (1, 5)
    assert allowed_scores([mean, stand_in], "tone") is None
