"""Projects that an earlier ledger format left in mid-loop."""

import itertools
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import synthetic
from harness.mishaps import answer_sheet, failing_after, run_import
from harness.project import PACKAGE, errors_of
from harness.synthetic import ACCURACY, RATES

FORMAT_1 = "b41a40f"
WEEKS = {week: synthetic.labelled(1500, lambda _: 0.01, seed, f"{week}/") for seed, week in enumerate(("w1", "w2"))}
# Format 1 kept the full stop in these labels' keys.
WEEKS = {
    week: replace(data, machine=np.char.add(data.machine, "."), truth=np.char.add(data.truth, "."))
    for week, data in WEEKS.items()
}
STRONG = synthetic.labelled(1500, error=lambda confidence: 0.01, seed=3)
CHEAP = synthetic.labelled(1500, error=lambda c: np.where(c > 0.85, 0.01, 0.7), seed=4, truth=STRONG.truth)
TRUTH = {item: label for data in (*WEEKS.values(), STRONG) for item, label in synthetic.truth_of(data).items()}
WEEKLY = ACCURACY | {"task": "posts", "error": 0.2}
OTHERS = [
    RATES | {"task": "posts", "sample_size": 60},
    RATES | {"id": "no_confidence", "task": "notes", "sample_size": 60},
    ACCURACY | {"id": "cascade", "task": "tickets", "source": ["cheap", "strong"], "error": 0.2},
]
HISTORY = "labelcert_certificate_history"
KEPT = ("status", "threshold", "coverage", "look", "level")


class OldRelease:
    """Runs a project's commands with an earlier commit's dbt package and Python package."""

    def __init__(self, project, folder):
        self.project, self.folder = project, folder
        archive = subprocess.run(["git", "archive", FORMAT_1], cwd=PACKAGE, check=True, stdout=subprocess.PIPE)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)

    def run(self, program, *arguments):
        link = self.project.folder / "dbt_packages" / "labelcert"
        self.project.write()
        link.unlink()
        link.symlink_to(self.folder)
        try:
            return subprocess.run(
                [Path(sys.executable).with_name(program), *arguments],
                cwd=self.project.folder,
                env=os.environ | {"PYTHONPATH": str(self.folder / "src")},
                capture_output=True,
                text=True,
            )
        finally:
            link.unlink()
            link.symlink_to(PACKAGE)

    def build(self):
        result = self.run("dbt", "build", "--log-level-file", "none")
        assert result.returncode == 0, result.stdout


def asked(project, **where):
    return [
        {"task": row["task"], "item_id": row["item_id"], "label": TRUTH[row["item_id"]]}
        for row in project.table("queue", **where)
    ]


def leave_in_mid_loop(project, old):
    rows = [row for week, data in WEEKS.items() for row in synthetic.predictions(data, task="posts", period=week)]
    rows += synthetic.predictions(CHEAP, task="tickets", source="cheap", period="w1")
    rows += synthetic.predictions(STRONG, task="notes", period="w1", confidence=None)
    project.load("predictions", rows)
    project.load("human_labels", [], dict.fromkeys(("task", "item_id", "annotator_id", "label", "is_blind"), str))
    project.set(contracts=[WEEKLY, *OTHERS], periods_complete=True, budget=300, queue_size=300)
    old.build()
    result = old.run("labelcert", *answer_sheet(project, asked(project)))
    assert result.returncode == 0, result.stderr
    old.build()
    while answers := asked(project, task="tickets"):
        project.add_answers(answers)
        old.build()

    escalated = {row["item_id"] for row in project.table("escalations")}
    strong = synthetic.predictions(STRONG, task="tickets", source="strong", period="w1")
    project.load("predictions", rows + [row for row in strong if row["item_id"] in escalated])
    project.set(contracts=[WEEKLY | {"error": 0.15}, *OTHERS])
    old.build()
    project.add_answers(asked(project)[::2])
    old.build()


def summary(project):
    return {row["certificate_key"]: [row[name] for name in KEPT] for row in project.table("certificates")}


def added_to(old, ledgers):
    """Check that each old row is there with NULL in every new column, and count the other rows of each ledger."""
    for name, rows in ledgers.items():
        held = {tuple(row.values()) for row in rows}
        assert all(tuple(row.get(column) for column in rows[0]) in held for row in old[name]), name
    return {name: len(rows) - len(old[name]) for name, rows in ledgers.items() if len(rows) != len(old[name])}


def test_it_opens_whole_however_often_the_migration_is_cut_short(project, tmp_path, subtests):
    old = OldRelease(project, tmp_path)
    leave_in_mid_loop(project, old)
    ledgers, certificates, queue = project.all_ledgers(), summary(project), project.table("queue")
    assert all(ledgers.values()) and queue and {row["format_version"] for row in project.table("ledger_seals")} == {1}
    assert {row["look"] for row in project.table("ledger_looks")} == {1, 2}
    assert any(row["parent_key"] for row in project.table("ledger_looks"))

    refusals = [
        project.refusal("--select", "labelcert_int_decisions+"),
        project.refusal("--select", "labelcert_labels"),
        project.erase(annotator_id="ann"),
        run_import(project, asked(project)).output,
    ]
    assert all(re.search("run `(dbt|labelcert) build", message) for message in refusals), refusals
    assert project.all_ledgers() == ledgers

    def check(target):
        assert added_to(ledgers, target.all_ledgers()).keys() <= {"labelcert_ledger_seals", HISTORY}
        assert (summary(target), target.table("queue")) == (certificates, queue)

    with subtests.test("in one go, on a copy"):
        check(project.other_target("dev").build("--defer", "--state", project.save_state()))
        assert project.all_ledgers() == ledgers

    for writes in itertools.count():
        with failing_after(writes):
            result = project.dbt("build", "--select", "labelcert_ledger_seals", "--empty")
        assert added_to(ledgers, project.all_ledgers()).keys() <= {"labelcert_ledger_seals"}
        if result.success:
            break
        assert "connection was lost" in errors_of(result)
    built = {result.node.name for result in project.dbt("build").result if result.status == "success"}
    check(project)
    assert project.relations().keys() == built

    assert "is in format 5, and this release reads format 1" in old.run("dbt", "build").stdout
    assert {row["status"] for row in project.play(TRUTH).table("certificates")} == {"met"}


def test_a_tier_that_keeps_everything_still_does_after_format_2(project):
    """That format has no `keeps_all`, and writes a threshold of -1e301 for it."""
    rows = synthetic.predictions(STRONG, source="cheap", confidence=None)
    project.load("predictions", rows).set(contracts=[ACCURACY | {"source": ["cheap", "strong"]}]).play(TRUTH)
    labels, certificates = project.table("labels"), summary(project)
    assert {row["keeps_all"] for row in project.table("ledger_tiers")} == {True}

    prefix = f"{project.warehouse.schema}.labelcert"
    project.warehouse.execute(f"drop view {prefix}_escalations")
    project.warehouse.execute(f"update {prefix}_ledger_tiers set threshold = -1e301")
    project.warehouse.execute(f"alter table {prefix}_ledger_tiers drop column keeps_all")
    project.warehouse.execute(f"update {prefix}_ledger_seals set format_version = 2")
    ledgers = project.all_ledgers()
    assert added_to(ledgers, project.build().all_ledgers()).keys() == {"labelcert_ledger_seals"}
    assert (project.table("labels"), summary(project), project.table("escalations")) == (labels, certificates, [])


def test_a_newer_format_is_refused(project):
    project.load("predictions", synthetic.predictions(STRONG)).set(contracts=[ACCURACY]).build()
    seals = f"{project.warehouse.schema}.labelcert_ledger_seals"
    project.warehouse.execute(f"update {seals} set format_version = format_version + 1")
    for flags in ([], ["--empty"], ["--select", "labelcert_queue"]):
        assert "upgrade labelcert to the release that wrote it" in project.refusal(*flags)
