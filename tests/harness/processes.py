"""Builds in processes of their own, which tests can run side by side, or kill."""

import subprocess
import sys
from pathlib import Path

from harness import synthetic
from harness.project import LEDGERS
from harness.synthetic import ACCURACY, AUDIT, RATES

DATA = synthetic.labelled(20_000)
TABLES = [name.removeprefix("labelcert_") for name in LEDGERS] + ["certificates", "queue", "prevalence", "thresholds"]


def prepare(project):
    """A first build of this project writes to every ledger but the cascades'."""
    project.load("predictions", synthetic.predictions(DATA)).add_answers(synthetic.answers(DATA, DATA.item_id[:12_000]))
    project.set(contracts=[ACCURACY, RATES, AUDIT]).write()
    return project


def start(project, target="target"):
    command = [Path(sys.executable).with_name("dbt"), "build", "--target-path", target, "--log-level-file", "none"]
    return subprocess.Popen(command, cwd=project.folder, stdout=subprocess.PIPE, text=True)


def state(project):
    history = [row | {"recorded_at": None} for row in project.table("certificate_history")]
    return {"history": history} | {name: project.table(name) for name in TABLES}


def forget(project):
    """Drop everything that the package has made."""
    warehouse = project.warehouse
    found = warehouse.rows(
        "select table_name, table_type from information_schema.tables "
        f"where table_schema = '{warehouse.schema}' and table_name like 'labelcert%' order by table_type desc"
    )
    for row in found:
        kind = "view" if row["table_type"] == "VIEW" else "table"
        warehouse.execute(f"drop {kind} if exists {warehouse.schema}.{row['table_name']} cascade")
