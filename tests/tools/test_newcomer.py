"""labelcert as a new user meets it: outside the checkout, from a wheel and from a git URL."""

import csv
import os
import shutil
import subprocess

import pytest
import yaml
from cli.tutorial import run_tutorial
from harness.project import PACKAGE
from harness.warehouses import Postgres


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the working tree's files."""
    folder = tmp_path_factory.mktemp("repository")
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=PACKAGE, text=True).splitlines():
        if (PACKAGE / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PACKAGE / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "core.hooksPath=/dev/null"]
    for command in (["init", "-q", "-b", "main"], ["add", "."], [*identity, "commit", "-q", "-m", "Copy"]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def uv(programs_of, tmp_path_factory):
    """dbt's optional parser would download a binary as it installs."""
    python, overrides = programs_of("tools") / "python", tmp_path_factory.mktemp("uv") / "overrides.txt"
    overrides.write_text("dbt-core-experimental-parser; sys_platform == 'never'")

    def run(*arguments, **variables):
        environment = os.environ | {"UV_PYTHON": python, "UV_OVERRIDE": overrides} | variables
        subprocess.run(
            [programs_of("tools") / "uv", "-q", *arguments], cwd=overrides.parent, env=environment, check=True
        )

    return run


@pytest.fixture(scope="module")
def their_dbt(uv, tmp_path_factory):
    """The programs of an environment that has no labelcert."""
    folder = tmp_path_factory.mktemp("dbt")
    uv("venv", folder)
    uv("pip", "install", "--python", folder, "dbt-core~=1.12.0", "dbt-postgres")
    return folder / "bin"


@pytest.fixture(scope="module")
def tool(request, uv, repository, tmp_path_factory):
    """The folder in which `uv tool install` has put the command, and nothing else."""
    folder, source = tmp_path_factory.mktemp("tool"), f"git+{repository.as_uri()}"
    if request.param == "wheel":
        uv("build", repository, "--out-dir", folder / "dist")
        (source,) = (folder / "dist").glob("*.whl")
    places = {"UV_TOOL_DIR": folder / "tools", "UV_TOOL_BIN_DIR": folder / "bin"}
    uv("tool", "install", source, "--with", "dbt-postgres", **places)
    assert [path.name for path in (folder / "bin").iterdir()] == ["labelcert"]
    return folder / "bin"


@pytest.mark.parametrize("tool", ["git"], indirect=True)
def test_the_tutorial(tool, repository, programs_of, tmp_path):
    options = f"--package {repository.as_uri()} --revision main"
    assert "2 of 2 contracts met" in run_tutorial(tmp_path, f"{tool}{os.pathsep}{programs_of('tools')}", options)
    assert not (tmp_path / "vendor").exists()


MODELS = {
    "scores": "select n as id, (n % 100) / 99.0 as p from generate_series(1, 3000) as n",
    "predictions": """
        select
            id as item_id,
            'llm' as source,
            {{ labelcert.score_label('p', ['no', "it's"]) }} as label,
            {{ labelcert.score_confidence('p') }} as confidence
        from {{ ref('scores') }}""",
    "kept": """
        -- depends_on: {{ source('labelcert', 'labelcert_certificates') }}
        select * from {{ source('labelcert', 'labelcert_labels') }}""",
    "report": "select count(*) as kept from {{ ref('kept') }} where decision = 'machine'",
}
GATE = "models: [{name: kept, data_tests: [labelcert.is_certified: {arguments: {contract: accuracy}}]}]"


@pytest.mark.parametrize("tool", ["wheel"], indirect=True)
def test_beside_a_project_whose_dbt_has_no_labelcert(tool, their_dbt, tmp_path):
    def run(program, *arguments, code=0):
        environment = os.environ | {"PATH": os.pathsep.join([str(tool), str(their_dbt), os.defpath])}
        done = subprocess.run([program, *arguments], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    warehouse = Postgres(tmp_path)
    (tmp_path / "dbt_project.yml").write_text("name: shop\nprofile: shop\nmodels: {+materialized: table}\n")
    (tmp_path / "profiles.yml").write_text(
        yaml.safe_dump({"shop": {"target": "t", "outputs": {"t": warehouse.profile}}})
    )
    rows = [{"item_id": n, "source": "llm", "label": "it's" if n % 100 > 49 else "no"} for n in range(1, 3001)]
    warehouse.load("predictions", [row | {"confidence": 0.5} for row in rows])
    run("labelcert", "init", "predictions", "--queue-size", "400")
    (tmp_path / "models").mkdir()
    for name, text in MODELS.items():
        (tmp_path / "models" / f"{name}.sql").write_text(text)
    (tmp_path / "models" / "gate.yml").write_text(GATE)
    run("dbt", "deps")
    run("dbt", "build", "--select", "+predictions")
    run("labelcert", "build")
    assert "SKIP relation" in run("dbt", "build", code=1)

    run("labelcert", "export", "queue.csv")
    asked = {row["item_id"] for row in csv.DictReader((tmp_path / "queue.csv").open(encoding="utf-8-sig"))}
    answers = [f"{row['item_id']},{row['label']}" for row in rows if str(row["item_id"]) in asked]
    (tmp_path / "answers.csv").write_text("\n".join(["item_id,label", *answers]))
    run("labelcert", "build")  # dbt has replaced the predictions, and Postgres has dropped the views on them
    run("labelcert", "import", "answers.csv", "--blind", "--annotator", "script")
    run("labelcert", "build")
    assert "downstream" not in run("dbt", "build")
    assert warehouse.rows("select kept from report") == [{"kept": 3000 - len(asked)}]

    warehouse.execute(
        f"update {warehouse.schema}_labelcert.labelcert_built set built_at = built_at - interval '26 hours'"
    )
    assert "SKIP relation" in run("dbt", "build", "--select", "kept+", code=1)
