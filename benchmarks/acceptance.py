"""Install the package as a user does, from a wheel and `dbt deps`, and play the loop on real data.

It tests the last commit. It fails if a certificate is not reached, or the alt-test departs from its authors' results.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import duckdb
import yaml

from benchmarks.risk import rows_of

PACKAGE = Path(__file__).parents[1]
LOOPS = {"imdb": 0.1, "stance": 0.2, "toxicity": 0.05}
TEXT = "all_varchar = true"


class UserProject:
    def __init__(self, folder: Path, dbt: Path, package: dict, contracts: list[dict], **variables: object) -> None:
        self.folder, self.dbt = folder, dbt
        inputs = {
            f"labelcert_{name}": f"{{{{ source('main', '{name}') }}}}" for name in ("predictions", "human_labels")
        }
        flags = {"send_anonymous_usage_stats": False}
        variables |= inputs | {"labelcert_contracts": contracts}
        documents = {
            "dbt_project.yml": {"name": "user", "profile": "user", "flags": flags, "vars": variables},
            "profiles.yml": {"user": {"target": "dev", "outputs": {"dev": {"type": "duckdb", "path": "user.duckdb"}}}},
            "packages.yml": {"packages": [package]},
            "models/sources.yml": {
                "sources": [{"name": "main", "tables": [{"name": "predictions"}, {"name": "human_labels"}]}]
            },
        }
        (folder / "models").mkdir(parents=True)
        for name, document in documents.items():
            (folder / name).write_text(yaml.safe_dump(document))
        self.run("deps")

    def run(self, command: str) -> None:
        subprocess.run([self.dbt, command, "--quiet"], cwd=self.folder, check=True)

    def sql(self, query: str, *parameters: str) -> list[tuple]:
        with duckdb.connect(self.folder / "user.duckdb") as connection:
            return connection.execute(query, parameters).fetchall()


def play(project: UserProject, data: Path) -> None:
    project.sql("create table predictions as from read_csv(?)", str(data / "predictions.csv"))
    project.sql("create table truth as select *, true as is_blind from read_csv(?)", str(data / "human_labels.csv"))
    project.sql("create table human_labels as from truth limit 0")
    project.run("build")
    while project.sql(
        "insert into human_labels from truth where item_id::text in (select item_id from labelcert_queue)"
    )[0][0]:
        project.run("build")
    print(f"\n{data.name}: {project.sql('select count(*) from human_labels')[0][0]} answers")
    for status, statement, reason in project.sql(
        "select status, statement, reason from labelcert_certificates order by contract_id"
    ):
        print(f"  {status}: {statement or reason}")
        assert status == "met"
    ((error,),) = project.sql(
        "select avg((kept.label <> truth.label)::int) from labelcert_labels as kept "
        "join truth on kept.item_id = truth.item_id::text where decision = 'machine'"
    )
    print(
        f"  True error of the kept labels: {error:.1%}. True rates:",
        *(
            f"{label} {rate:.1%}"
            for label, rate in project.sql("select label, count(*) / sum(count(*)) over () from truth group by 1")
        ),
    )


def alt_tests(folder: Path, dbt: Path, package: dict, data: Path, expected: list[dict]) -> None:
    """Each row is a task of its own, so that each has a first look, whose level allows an fdr of 0.05."""
    names = [f"{row['data_set']} {row['source']}" for row in expected]
    contracts = [
        {"id": name, "task": name, "kind": "alt_test", "sample": "external", "fdr": 0.05}
        | {key: row[key] for key in ("source", "scoring", "margin")}
        for name, row in zip(names, expected, strict=True)
    ]
    project = UserProject(folder, dbt, package, contracts)
    project.sql("create table predictions (task text, item_id text, source text, label text, confidence text)")
    project.sql("create table human_labels (task text, item_id text, annotator_id text, label text, is_blind boolean)")
    for name, row in zip(names, expected, strict=True):
        files = data / row["data_set"]
        project.sql(
            f"insert into predictions select ?, * from read_csv(?, {TEXT})", name, str(files / "predictions.csv")
        )
        project.sql(
            f"insert into human_labels select ?, *, true from read_csv(?, {TEXT})",
            name,
            str(files / "human_labels.csv"),
        )
    project.run("build")
    found = {
        name: figures
        for name, *figures in project.sql(
            "select contract_id, winning_rate, advantage_probability from labelcert_alt_test"
        )
    }
    for name, row in zip(names, expected, strict=True):
        assert [f"{figure:.2f}" for figure in found[name]] == [row["winning_rate"], row["advantage_probability"]], name
    print(f"\nAll {len(expected)} alt-test rows agree with their authors' to two decimals.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder with one folder per data set")
    parser.add_argument("--cases", type=Path, required=True, help="the folder of alt_test.csv")
    parser.add_argument("--uv", default="uv")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clone, venv = folder / "labelcert", folder / "venv"
        subprocess.run(["git", "clone", "-q", PACKAGE, clone], check=True)
        for command in (
            ["build", "--wheel", "-o", folder, clone],
            ["venv", venv],
            ["pip", "install", "-p", venv, "dbt-core~=1.12.0"],
        ):
            subprocess.run([options.uv, "-q", *command], check=True)
        subprocess.run([options.uv, "-q", "pip", "install", "-p", venv, *folder.glob("*.whl")], check=True)
        dbt, packages = venv / "bin" / "dbt", [{"local": str(clone)}, {"git": clone.as_uri(), "warn-unpinned": False}]
        for index, (data_set, error) in enumerate(LOOPS.items()):
            contracts = [{"id": "accuracy", "kind": "selective_risk", "error": error}, {"id": "rates", "kind": "ppi"}]
            project = UserProject(folder / data_set, dbt, packages[index % 2], contracts, labelcert_budget=800)
            play(project, options.data.resolve() / data_set)
        alt_tests(folder / "alt", dbt, packages[0], options.data.resolve(), rows_of(options.cases / "alt_test.csv"))


if __name__ == "__main__":
    main()
