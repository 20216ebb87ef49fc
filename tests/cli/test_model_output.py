"""Model output as it really comes, through `init`, `simulate` and `import`."""

import json

import duckdb
import pytest
import yaml
from cli.support import invoke, write_csv
from dbt.cli.main import dbtRunner
from harness import chat, outputs

from labelcert.cli.answers.matching import Labels
from labelcert.cli.choices import choices_for
from labelcert.cli.init import package
from labelcert.errors import InputError
from labelcert.tasks import parse_tasks

ORDER = ("--confidence-order", "low, Medium,high")
SCORE = ("--column", "score=confidence")


def saved(folder, rows):
    (path := folder / "p.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture
def simulate(tmp_path):
    def run(rows, *options, truth=outputs.TRUTH, code=0):
        answers = write_csv(tmp_path / "h.csv", [["item_id", "label"], *truth.items()])
        files = ("--predictions", saved(tmp_path, rows), "--human-labels", answers)
        contract = ("--contract", "{kind: selective_risk, error: 0.1}", "--runs", 1, "--queue-size", 100)
        result = invoke("simulate", *files, *contract, "--json", *options, code=code)
        return result.stderr if code else json.loads(result.stdout)

    return run


@pytest.mark.parametrize(
    ("rows", "options", "truth", "coverage"),
    [
        (outputs.WORDS, ("--declare", "labels: [yes, no]"), outputs.TRUTH, 0.9),
        (outputs.VERBAL, ORDER, outputs.TRUTH, 0.75),
        (outputs.SHUFFLED, ("--declare", "separator: ','"), outputs.SETS, 1),
        (outputs.SCORES, SCORE, outputs.TRUTH, 1),
    ],
)
def test_a_simulation_keeps_the_right_labels(simulate, rows, options, truth, coverage):
    found = simulate(rows, *options, truth=truth)
    assert (found["mean_coverage"], found["false_certificate_rate"], found["warnings"]) == (coverage, 0, [])


def test_responses_stand_in_for_labels(simulate):
    rows = [{"item_id": item, "response": chat.reply((label, -0.1))} for item, label in outputs.TRUTH.items()]
    found = simulate(rows)
    assert (found["mean_coverage"], found["false_certificate_rate"]) == (1, 0)


def test_a_mistake_is_named_with_its_cure(simulate):
    assert "give the task `separator: ','`" in simulate(outputs.SHUFFLED, truth=outputs.SETS)["warnings"][0]
    assert "--column score=YOURS" in simulate(outputs.SCORES)["warnings"][0]
    assert "--confidence-order" in simulate(outputs.VERBAL, code=1)
    assert "give the model's --cutoff" in simulate(outputs.SCORES, *SCORE, "--cutoff", 0.9, code=1)
    assert "needs two labels" in simulate(outputs.SCORES, *SCORE, "--score-labels", "a", "A", code=1)
    assert "give a probability" in simulate([outputs.SCORES[0] | {"confidence": 7}], *SCORE, code=1)
    assert "need a score" in simulate(outputs.SCORES, "--cutoff", 0.9, code=1)
    assert "write it like" in simulate(outputs.SCORES, "--declare", "yes", code=1)


def test_init_declares_what_the_file_holds(tmp_path, monkeypatch):
    monkeypatch.setattr(package, "install_packages", lambda flags: None)

    def init(name, rows, *options):
        printed = invoke("init", saved(tmp_path, rows), "--project-dir", tmp_path / name, *options).output
        variables = yaml.safe_load((tmp_path / name / "dbt_project.yml").read_text())["vars"]
        return printed, variables | variables["labelcert_tasks"]["default"]

    printed, variables = init("words", outputs.WORDS)
    assert variables["labels"] == ["no", "yes"] and "abstentions: 1 other label" in printed
    assert init("verbal", outputs.VERBAL, *ORDER)[1]["labelcert_confidence_order"] == ["low", "medium", "high"]
    assert "If they are sets" in init("apart", outputs.SHUFFLED)[0]
    assert init("sets", outputs.SHUFFLED, "--declare", "separator: ','")[1]["labels"] == ["billing", "bug, Refund"]
    assert "looks like the score of 'yes'" in init("score", outputs.SCORES)[0]


@pytest.mark.slow
@pytest.mark.parametrize("is_seed", [False, True])
def test_init_makes_both_columns_from_a_score(tmp_path, monkeypatch, is_seed):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "seeds").mkdir()
    path = write_csv(tmp_path / "seeds" / "p.csv", [["id", "p"], ["a", 0.25], ["b", 0.625], ["c", 0.75], ["d", ""]])
    if is_seed:
        (tmp_path / "dbt_project.yml").write_text(
            "name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: no}\n"
        )
        profile = "shop: {outputs: {default: {type: duckdb, path: warehouse.duckdb, keep_open: false}}}"
        (tmp_path / "profiles.yml").write_text(profile)
        assert dbtRunner().invoke(["seed", "--quiet"]).success
    bad = "it's {{ bad }}"
    invoke("init", "p" if is_seed else path, "--column", "score=p", "--cutoff", 0.75, "--score-labels", "ok", bad)
    assert dbtRunner().invoke(["run", "--quiet", "--select", "+labelcert_stg_predictions"]).success
    with duckdb.connect(tmp_path / "warehouse.duckdb") as connection:
        rows = connection.execute("select label, confidence from labelcert_stg_predictions order by item_id").fetchall()
    assert rows == [("ok", 0.75), ("ok", 0.375), (bad, 0.75), ("", None)]


def test_an_imported_answer_may_be_any_set_of_the_labels():
    labels = Labels(choices_for("t", parse_tasks({"t": {"labels": ["a", "b, c"], "separator": ","}})["t"], {}))
    assert labels.match("C, a", "here") == "C, a"
    with pytest.raises(InputError, match="not one of the task's labels"):
        labels.match("a, d", "here")
