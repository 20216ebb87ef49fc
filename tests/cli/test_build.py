"""`labelcert build`, and `init` beside a project that this dbt could not parse."""

import json
import shutil
import subprocess
import sys
from subprocess import PIPE
from unittest.mock import Mock

import duckdb
import pytest
import yaml
from cli.support import invoke, run
from harness import chat, synthetic
from harness.project import Project

from labelcert.cli import locked_file
from labelcert.cli.init import beside

ROWS = synthetic.predictions(synthetic.labelled(50))


@pytest.fixture
def theirs(request, tmp_path, monkeypatch):
    """A project with a table of predictions, and a setting that only a later dbt knows."""
    project = Project(tmp_path, request.config.option.warehouse)
    project.warehouse.load("guesses", [{"id": row["item_id"], "guess": row["label"]} for row in ROWS])
    if project.warehouse.name == "duckdb":
        project.warehouse.profile["path"] = "warehouse.duckdb"
    project.config = {"require-dbt-version": ">=2.0.0"}
    project.write()
    shutil.rmtree(tmp_path / "dbt_packages")
    (tmp_path / "packages.yml").unlink()
    monkeypatch.chdir(tmp_path)
    yield project
    project.warehouse.close()


def initialised(table="guesses", *flags, code=0):
    return invoke("init", table, "--beside", "--column", "label=guess", *flags, code=code).output


def with_profile(project, **changes):
    profile = {"user": {"target": "test", "outputs": {"test": project.warehouse.profile | changes}}}
    (project.folder / "profiles.yml").write_text(yaml.safe_dump(profile))


@pytest.mark.slow
@pytest.mark.postgres
def test_it_builds_beside_the_project_and_names_each_next_step(theirs, monkeypatch):
    assert "is not in the warehouse" in initialised("elsewhere.guesses", code=1)
    assert not (theirs.folder / "labelcert").exists()
    (old := theirs.folder / "vendor" / "labelcert" / "python_models").mkdir(parents=True)
    assert "is the full package" in initialised(code=1)
    shutil.rmtree(old.parent)
    before = (theirs.folder / "dbt_project.yml").read_text()
    monkeypatch.chdir("models")  # the profile's path still starts at the project
    initialised("guesses", "--project-dir", "..", "--profiles-dir", "..")
    assert (theirs.folder / "dbt_project.yml").read_text() == before

    shutil.rmtree(theirs.folder / "labelcert" / "dbt_packages")  # as in a fresh clone
    built = invoke("build", "--json")
    assert json.loads(built.stdout)["warnings"] == [] and "labelcert_queue" in built.stderr
    assert "insufficient" in invoke("status", code=3).output
    assert not list(theirs.folder.glob("*/*.duckdb"))

    assert "Check profiles.yml" in invoke("build", "--target", "other", code=1).output
    with_profile(theirs, type="exasol")
    assert "pip install dbt-exasol" in invoke("build", code=1).output
    if theirs.warehouse.name == "postgres":
        with_profile(theirs, dbname="postgres")  # which the role does not own
        assert "create a schema and tables" in invoke("build", code=1).output
        with_profile(theirs, user="nobody")
        assert "the host, user and password" in invoke("build", code=1).output
    with_profile(theirs)
    theirs.warehouse.drop("guesses")
    assert "Build or load that table first" in invoke("build", code=1).output


@pytest.mark.slow
def test_it_waits_for_the_file_and_leaves_the_projects_own_models_alone(tmp_path, monkeypatch):
    project = Project(tmp_path).load("predictions", ROWS).set(contracts=[synthetic.RATES])
    project.models["broken.sql"] = "select 1 from {{ ref('labelcert_labels') }} where no_such_column"
    project.write()
    holding = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    holder = subprocess.Popen([sys.executable, "-c", holding, project.warehouse.path], stdin=PIPE, stdout=PIPE)
    holder.stdout.readline()
    monkeypatch.setattr(locked_file, "WAIT_SECONDS", 0)
    for command in ("build", "status"):
        assert "Close that program" in run(project, command, code=1)
    monkeypatch.setattr(locked_file, "time", Mock(monotonic=lambda: 0, sleep=lambda _: holder.communicate(b"\n")))
    assert run(project, "build", "--json")["models"] > 30 and project.table("queue") and holder.returncode == 0


def test_it_waits_for_no_other_fault_of_the_file():
    attempt = Mock(side_effect=[duckdb.IOException("Corrupt database file: wrong checksum in block 3"), None])
    with pytest.raises(duckdb.IOException):
        locked_file.once_free(attempt)


@pytest.mark.parametrize("text", ["name: [", "just words"])
def test_a_broken_project_file_is_named(tmp_path, monkeypatch, text):
    (tmp_path / "dbt_project.yml").write_text(text)
    monkeypatch.chdir(tmp_path.parent)
    monkeypatch.setenv("DBT_ENGINE_PROJECT_DIR", str(tmp_path))
    assert f"{tmp_path / 'dbt_project.yml'} " in invoke("build", code=1).output


@pytest.mark.slow
def test_the_plain_package_reads_responses_and_gates_a_rate(tmp_path):
    project = Project(tmp_path)
    project.warehouse.load("items", chat.RESPONSES)
    (tmp_path / "dbt_packages" / "labelcert").unlink()
    for name, content in beside.package_files().items():
        assert b"_python" not in content and not name.endswith(".py")
        (path := tmp_path / name.replace("vendor", "dbt_packages")).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    certificate = {"contract_id": "rates", "period": "all", "age": 0, "status": "met"}
    rate = certificate | {"segment": "all", "label": "it's", "estimate": 0.5, "lower_bound": 0.4, "upper_bound": 0.6}
    project.warehouse.load("labelcert_certificates", [certificate])
    project.warehouse.load("labelcert_prevalence", [rate])
    project.warehouse.execute(
        "create table labelcert_built as select timezone('UTC', now()) - interval 2 hour as built_at"
    )
    gate = {"labelcert.rate_within": {"arguments": {"contract": "rates", "label": "it's", "max": 0.45}}}
    project.models = {
        "said.sql": chat.MODEL,
        "said.yml": yaml.safe_dump({"models": [{"name": "said", "data_tests": [gate]}]}),
    }

    project.set(schema="main").build(parse=True)
    assert chat.read(project, "said") == chat.EXPECTED
    assert "-- depends_on: {{ source('labelcert', 'labelcert_prevalence') }}" in str(project.warnings)
    assert "rate_within" in project.set(max_hours=1).refusal(parse=True)
