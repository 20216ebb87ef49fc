"""Starting a project. test_tutorial builds one from a file."""

import json
import os
import random
import re

import duckdb
import pytest
import yaml
from cli.support import invoke, write_csv
from dbt.cli.main import dbtRunner
from harness.project import PACKAGE

from labelcert.cli.init import from_project, package
from labelcert.cli.init.columns import SAMPLE_ROWS, shown_columns
from labelcert.cli.init.yaml_text import with_entries
from labelcert.cli.warehouse import Warehouse
from labelcert.errors import InputError

OWN_PROJECT = """\
name: shop  # ours
profile: shop
flags: {send_anonymous_usage_stats: false}
vars:  # ours too
    # where we sell
    region: north
    labelcert: {labelcert_budget: 360}
"""
SCORED = """\
select n as "Review ID", case when n < 100 then 'neg' else 'pos' end as guess, n / 100 as p, 'text ' || n as "Body",
    'looks ' || guess || ' to me, ' || n as note
from range(60, 120) as numbers (n)
"""


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_a_project_that_exists_gains_the_package_and_builds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "scored.sql").write_text(SCORED)
    (tmp_path / "dbt_project.yml").write_text(OWN_PROJECT)
    (tmp_path / "profiles.yml").write_text(
        "shop: {outputs: {default: {type: duckdb, path: w.duckdb, keep_open: false}}}"
    )
    assert dbtRunner().invoke(["build", "--quiet"]).success
    monkeypatch.setattr(from_project, "SAMPLE_ROWS", 20)  # the first rows, by number or as text, have one label
    renames = ["--column", "item_id=Review ID", "--column", "label=guess", "--column", "confidence=p"]
    report = json.loads(invoke("init", "scored", *renames, "--json").stdout)
    assert (report["shown"], report["not_shown"]) == (["body"], {"note": "it gives the label away"})
    assert "already sets labelcert_budget" in " ".join(report["notes"])
    edited = (tmp_path / "dbt_project.yml").read_text().splitlines()
    tasks = yaml.safe_load("\n".join(edited))["vars"]["labelcert_tasks"]
    assert tasks == {"default": {"question": None, "labels": ["neg", "pos"]}}
    assert [line for line in edited if line in OWN_PROJECT.splitlines()] == OWN_PROJECT.splitlines()
    assert "run `labelcert build` first" in invoke("status", code=1).output

    assert dbtRunner().invoke(["build", "--quiet"]).success
    with duckdb.connect("w.duckdb") as connection:
        assert connection.execute("select body from labelcert_queue where item_id = '70'").fetchall() == [("text 70",)]
    assert json.loads(invoke("init", "--json").stdout)["created"] == []
    assert (tmp_path / "dbt_project.yml").read_text().splitlines() == edited
    assert "nothing is overwritten" in invoke("init", "scored", code=1).output


def test_a_file_with_several_tasks_and_sources_gets_contracts_that_name_them(tmp_path):
    rows = [["item_id", "task", "source", "period", "label"]]
    rows += [[item, *group, "2025-01", "a"] for group in (("tone", "big"), ("topic", "big")) for item in ("1", "2")]
    predictions = write_csv(tmp_path / "p.csv", [*rows, ["1", "tone", "small", "2025-01", "b"]])
    items = write_csv(tmp_path / "i.csv", [["id", "Text", "gold"], ["1", "hello", "a"]])
    folder, before = tmp_path / "new", os.getcwd()
    assert "the contracts test 'big'" in invoke("init", predictions, "--items", items, "--project-dir", folder).output
    variables = yaml.safe_load((folder / "dbt_project.yml").read_text())["vars"]
    named = [(contract["task"], contract["source"]) for contract in variables["labelcert_contracts"]]
    assert named == [("tone", "big")] * 2 + [("topic", "big")] * 2
    assert (variables["labelcert_queue_columns"], variables["labelcert_periods_complete"]) == (["text"], True)
    committed = [text for path, text in files_in(folder).items() if not {"logs", "target"} & set(path.parts)]
    assert not [text for text in committed if str(tmp_path).encode() in text or str(PACKAGE).encode() in text]
    assert (folder / "dbt_packages/labelcert/dbt_project.yml").is_file() and os.getcwd() == before


def test_the_real_labels_are_declared_as_text(tmp_path):
    labels = {"yes": ["1.0", "1e3", "2025-01-01", "no", "null", "yes"], "tone": ["# a: b", "{% y\nz", "{{ x }}"]}
    rows = [[item, task, label] for task, own in labels.items() for item, label in enumerate(own * 3)]
    rows += [[100, "tone", "Review 100 is neutral"]] * 3 + [[101, "tone", ""], [102, "yes", "YES"]]
    predictions, folder = write_csv(tmp_path / "p.csv", [["item_id", "task", "label"], *rows]), tmp_path / "new"
    printed = invoke("init", predictions, "--project-dir", folder).output
    assert "Fill in its question" in printed and "1 other label" in printed and "Review 100" not in printed
    tasks = Warehouse({"--project-dir": str(folder), "--profiles-dir": str(folder)}).settings.tasks
    assert {name: list(task.labels) for name, task in tasks.items()} == labels


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([["1", "a"], ["1", "b"]], [], "line 3 gives item '1' another label"),
        ([], [], "no rows"),
        ([["1", "a"]], ["--error", "10"], "give a share such as 0.1"),
        ([["1", "a"]], ["--show", "label"], "cannot show 'label'"),
        ([["1", "a"]], ["--package", "nowhere"], "holds no dbt_project.yml"),
        ([["1", "a"]], [], "already has 'profiles.yml'"),
    ],
)
def test_a_refusal_leaves_the_folder_as_it_was(tmp_path, rows, options, message):
    predictions = write_csv(tmp_path / "p.csv", [["item_id", "label"], *rows])
    (tmp_path / "profiles.yml").write_text("mine")
    before = files_in(tmp_path)
    assert message in invoke("init", predictions, *options, "--project-dir", tmp_path, code=1).output
    assert files_in(tmp_path) == before


def test_only_the_items_own_columns_are_shown():
    rng, rows = random.Random(0), []
    for number in range(200):
        label = "toxic" if number % 20 == 0 else "clean"
        own = {"text": f"comment {number}", "prompt": f"toxic or clean? {number}", "country": rng.choice("ABC")}
        leaks = {"llm_note": f"hm {number}", "v2": label.upper(), "x": str(rng.random()), "bin": label[0]}
        leaks["why"] = f"It is {label} since {number}"
        rows += [{"item_id": str(number), "label": label, "run": run} | own | leaks for run in ("first", "second")]
    shown = shown_columns(list(rows[0]), rows, rows, ())
    assert (shown.columns, set(shown.left_out)) == (list(own), {*leaks, "run"})
    assert shown_columns(list(rows[0]), rows, rows, ["LLM note"]).columns == ["llm_note"]


@pytest.mark.parametrize("has_items_file", [False, True])
def test_a_leak_is_found_in_a_file_sorted_by_label(tmp_path, has_items_file):
    rows = [["item_id", "text", "note", "label"]]
    rows += [[f"{key[0]}{n}", f"post {n}", f"{key} {n}", key] for key in ("spam", "ham") for n in range(SAMPLE_ROWS)]
    items = ["--items", write_csv(tmp_path / "i.csv", [row[:3] for row in rows])] if has_items_file else []
    result = invoke("init", write_csv(tmp_path / "p.csv", rows), *items, "--project-dir", tmp_path / "new", "--json")
    report = json.loads(result.stdout)
    assert (report["shown"], report["not_shown"]) == (["text"], {"note": "it gives the label away"})


@pytest.mark.parametrize(
    "text",
    ["", "# only a comment", "name: x", "vars:\nname: x\n", "vars: ~  # none\n", "vars: {}\n", "vars: {a: 1}\n",
     "vars:\r\n    a: 1  # one\r\nname: x\r\n", "\ufeffvars:\n  a: é\n"],
)  # fmt: skip
def test_vars_are_added_however_the_file_is_written(text):
    entries, before = {"p": "{{ ref('p') }}", "c": [{"id": "no"}]}, yaml.safe_load(text) or {}
    edited = with_entries("dbt_project.yml", text, "vars", entries)
    assert yaml.safe_load(edited) == before | {"vars": (before.get("vars") or {}) | entries}
    assert re.findall(r"# \w+", edited) == re.findall(r"# \w+", text)
    assert edited.count("\r\n") in (0, edited.count("\n"))


def test_no_line_of_the_users_changes():
    start = "---\nname:   'x'\nnone: ~\nother: &other {c: 007}\nflag: True\nvars: &shared  # ours\n"
    rest = "\n  # note\n    a: [ 1,2 ]\nmodels:\n  <<: *other\n  tags:\n  - b\n"
    edited = with_entries("dbt_project.yml", start + rest, "vars", {"p": [{"q": None}]})
    assert edited == f"{start}    p:\n      - q: null\n{rest}"


@pytest.mark.parametrize("text", ["", "vars: {a: 1}"])
def test_labels_stay_text_as_dbt_reads_them(text):
    labels = ["yes", "no", "on", "007", "1e3", "1:30", "2025-01-01", "null", "why?", "a: b", "a\nb", "a\x85b", "日本語"]
    assert yaml.safe_load(with_entries("dbt_project.yml", text, "vars", {"labels": labels}))["vars"]["labels"] == labels


@pytest.mark.parametrize("text", ["packages:\n- local: a\n", "packages:\n  - local: a\n", "packages: [{local: a}]"])
def test_a_package_is_added_beside_others(text):
    edited = with_entries("packages.yml", text, "packages", [{"local": "b"}])
    assert yaml.safe_load(edited) == {"packages": [{"local": "b"}, {"local": "a"}]}


def test_a_file_that_cannot_be_edited_safely_is_left_to_the_user():
    with pytest.raises(InputError, match=r"add this.*\nvars:\n  p: 1"):
        with_entries("dbt_project.yml", "{name: x}", "vars", {"p": 1})


def test_the_wheel_holds_what_init_copies():
    included = re.findall(r'^"(.+)" = "labelcert/dbt_package/\1"$', (PACKAGE / "pyproject.toml").read_text(), re.M)
    paths = yaml.safe_load((PACKAGE / "dbt_project.yml").read_text())
    assert set(included) - {"plain"} == set(package.PARTS) > {*paths["model-paths"], *paths["macro-paths"]}
