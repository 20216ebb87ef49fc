"""A project with history in its ledgers, and commands that fail half way."""

import contextlib
import csv
import re

import pytest
from click.testing import CliRunner
from dbt.adapters.sql import SQLConnectionManager
from dbt_common.exceptions import DbtDatabaseError

from harness import synthetic
from harness.synthetic import ACCURACY
from labelcert.cli.main import main

DATA = synthetic.labelled(600, error=lambda confidence: 0.02)
_WRITES = re.compile(
    r"\s*(/\*.*?\*/)?\s*(alter|create (or replace )?table|delete|drop|insert|update|with old_rows)\b",
    re.IGNORECASE | re.DOTALL,
)


def answer_sheet(project, answers):
    """The arguments with which `labelcert` imports the blind answers of `ann` to the project."""
    with (path := project.folder / "answers.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(answers[0]))
        writer.writeheader()
        writer.writerows(answers)
    project.write()
    place = ["--project-dir", str(project.folder), "--profiles-dir", str(project.folder)]
    return ["import", str(path), "--blind", "--annotator", "ann", *place]


def run_import(project, answers):
    return CliRunner().invoke(main, answer_sheet(project, answers))


def with_history(project):
    """Build, import answers to half of the queue, and build again, which spends the first look."""
    project.load("predictions", synthetic.predictions(DATA)).set(contracts=[ACCURACY], queue_size=40).build()
    asked = [row["item_id"] for row in project.table("queue")]
    imported = run_import(project, synthetic.answers(DATA, asked[:20]))
    assert imported.exit_code == 0, imported.output
    assert project.build().table("ledger_looks")
    return project


@contextlib.contextmanager
def failing_after(writes):
    """Let so many statements write, and fail all others. What was written stays, as where there are no transactions."""
    add_query, left = SQLConnectionManager.add_query, iter(range(writes))

    def failing(manager, sql, *arguments, **options):
        if _WRITES.match(sql) and next(left, None) is None:
            if manager.get_thread_connection().transaction_open:
                manager.commit()
            raise DbtDatabaseError("the connection was lost")
        return add_query(manager, sql, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SQLConnectionManager, "add_query", failing)
        yield
