"""Time, memory and statements of `dbt build` and `Study`, as ratios from one run, for docs/benchmarks/scale.md."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import md5
from pathlib import Path
from typing import NamedTuple

import narwhals.stable.v2 as nw
import numpy as np
from harness.processes import forget
from harness.project import PACKAGE, Project
from harness.synthetic import ACCURACY, RATES
from harness.warehouses import Spark

from labelcert import Study

SCRATCH = tempfile.TemporaryDirectory()  # outlives each project, as Spark's metastore must
MILLION = 1_000_000
ROWS = {
    "duckdb": "range({0}) as t(n)",
    "postgres": "generate_series(0::bigint, {0} - 1) as t(n)",
    "spark": "range({0}) as t(n)",
}
NUMBER = {
    "duckdb": "cast('0x' || substr(md5('salt:' || item_id), 1, 13) as bigint)",
    "postgres": "('x' || substr(md5('salt:' || item_id), 1, 13))::bit(52)::bigint",
}


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    rows: int


def timed(folder: Path, *arguments: str) -> Cost:
    start = time.perf_counter()
    command = [sys.executable, str(Path(__file__).with_name("timed.py")), *arguments]
    process = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True)
    if process.returncode:
        sys.exit(process.stdout)
    kilobytes, rows = map(int, process.stdout.split()[-2:])
    return Cost(time.perf_counter() - start, kilobytes / 1024, rows)


@contextmanager
def generated(warehouse: str, items: int, classes: int = 3, periods: int = 0, **settings: object) -> Iterator[Project]:
    """A project on synthetic predictions, with a selective-risk contract and a rate unless `settings` has others."""
    with tempfile.TemporaryDirectory(dir=SCRATCH.name) as folder:
        project = Project(folder, warehouse).load("predictions", [], {"item_id": int})
        project.load("human_labels", [], {"item_id": int, "annotator_id": str, "label": str, "is_blind": bool})
        project.set(**{"contracts": [ACCURACY, RATES], "periods_complete": True} | settings)
        schema, double = project.warehouse.schema, project.warehouse.types[float]
        project.warehouse.drop("predictions")
        project.warehouse.execute(
            f"create table {schema}.predictions as select n as item_id, 'llm' as source, "
            f"'c' || mod(mod(n * 7919, 1000003), {classes}) as label, "
            f"1 - cast(mod(n * 48271, 2147483647) * mod(n * 31 + 7, 1000) as {double}) / 4.3e12 as confidence"
            + (f", mod(n, {periods}) + 1 as period" if periods else "")
            + f" from {ROWS[warehouse].format(items)}"
        )
        if warehouse == "postgres":
            project.warehouse.execute("vacuum analyze predictions")
        project.write()
        yield project
        project.warehouse.close()


def answer_queue(project: Project) -> None:
    """Synthetic answers that agree with the machine on 19 items in 20."""
    schema = project.warehouse.schema
    project.warehouse.execute(
        f"insert into {schema}.human_labels select item_id, 'synthetic', "
        f"case when mod(item_id, 20) = 0 then 'other' else label end, true from {schema}.predictions "
        f"where item_id in (select cast(item_id as bigint) from {schema}.labelcert_queue)"
    )


def builds(project: Project) -> tuple[Cost, Cost]:
    """The first build, and a rebuild after new answers. dbt has parsed the project before."""
    subprocess.run([Path(sys.executable).with_name("dbt"), "parse", "--quiet"], cwd=project.folder, check=True)
    first = timed(project.folder, "build")
    answer_queue(project)
    return first, timed(project.folder, "build")


def best_builds(project: Project, repeats: int) -> tuple[Cost, Cost]:
    runs = []
    for _ in range(repeats):
        forget(project)
        project.warehouse.execute("delete from human_labels")
        runs.append(builds(project))
    first, rebuild = map(min, zip(*runs, strict=True))
    return first, rebuild


@cache
def fixed_cost(warehouse: str) -> tuple[Cost, Cost]:
    with generated(warehouse, 1000) as project:
        return best_builds(project, 3)


def floor(project: Project) -> float:
    start = time.perf_counter()
    project.warehouse.execute(
        f"create table copy as select *, {NUMBER[project.warehouse.name]} as number from predictions"
    )
    seconds = time.perf_counter() - start
    project.warehouse.drop("copy")
    return seconds


def report(measure: str, value: float, against: float, unit: str = "s") -> None:
    print(f"| {measure} | {value:,.1f} {unit} | {against:,.1f} {unit} | {value / against:.2f} |", flush=True)


def against_trivial_model() -> None:
    with tempfile.TemporaryDirectory() as folder:
        project = Project(folder)
        (project.folder / "dbt_packages" / "labelcert").unlink()
        project.models = {"trivial.py": "def model(dbt, session):\n    return session.sql('select 1 as one')\n"}
        project.write()
        (project.folder / "packages.yml").unlink()
        trivial = min(timed(project.folder, "dbt") for _ in range(4))
    report("Fixed cost, against one trivial Python model", fixed_cost("duckdb")[0].seconds, trivial.seconds)


def against_dbt_build() -> None:
    """Rebuilds of 1,000 items, in turn."""
    commands = (["labelcert", "build"], ["dbt", "build", "--select", "package:labelcert"])

    def seconds(program: str, *arguments: str) -> float:
        start, command = time.perf_counter(), [Path(sys.executable).with_name(program), *arguments]
        subprocess.run(command, cwd=project.folder, check=True, capture_output=True)
        return time.perf_counter() - start

    with generated("duckdb", 1000) as project:
        ours, theirs = np.min([[seconds(*command) for command in commands] for _ in range(5)], axis=0)
    report("`labelcert build`, against `dbt build --select package:labelcert`", ours, theirs)


def against_floor(warehouse: str, items: int) -> None:
    fixed = fixed_cost(warehouse)
    with generated(warehouse, items) as project:
        copy, (first, rebuild) = min(floor(project) for _ in range(2)), best_builds(project, 2)
        name = f"{items // MILLION} million on {warehouse}"
        report(f"First build, {name}, less the fixed cost, against the floor", first.seconds - fixed[0].seconds, copy)
        report(f"Rebuild, {name}, less the fixed cost, against the floor", rebuild.seconds - fixed[1].seconds, copy)
        if warehouse == "postgres":
            login = project.warehouse.profile
            dsn = "host={host} port={port} user={user} dbname={dbname} options=-csearch_path={schema}".format(**login)
            pulled = min(timed(project.folder, "pandas", dsn) for _ in range(2))
            report("That rebuild, whole, against pandas and ppi_py", rebuild.seconds, pulled.seconds)
            report("Its client memory, against theirs", rebuild.megabytes, pulled.megabytes, "MB")


def within_memory_limit() -> None:
    costs = {}
    for millions in (1, 10, 100):
        with generated("duckdb", millions * MILLION) as project:
            project.warehouse.profile["settings"] = {"memory_limit": "4GB"}
            project.write()
            costs[millions] = builds(project)[0]
    report("100 million on duckdb in 4 GB, against 10 million", costs[100].seconds, costs[10].seconds)
    report("Rows that leave the warehouse at 100 million, against 1 million", costs[100].rows, costs[1].rows, "rows")


def growth() -> None:
    def contracts(count: int) -> list[dict]:
        return [ACCURACY | {"id": f"c{n}", "error": 0.06 + n / 100} for n in range(count - 1)] + [RATES]

    jobs = {
        "52 periods, against 13": lambda part: {
            "periods": 52 // part,
            "items": MILLION // part,
            "contracts": [c | {"since": 1} for c in (ACCURACY, RATES)],
        },
        "20 contracts, against 5": lambda part: {"contracts": contracts(20 // part)},
        "1,000 classes, against 250": lambda part: {"classes": 1000 // part},
        "A budget of 20,000, against 5,000": lambda part: {"budget": 20_000 // part},
    }
    for name, job in jobs.items():
        seconds = []
        for part in (1, 4):
            with generated("duckdb", **{"items": MILLION} | job(part)) as project:
                seconds.append(sum(cost.seconds for cost in builds(project)))
        report(f"{name}: first build and rebuild", *seconds)


def a_year_of_days() -> None:
    """The last day's build of a daily stream, with all but that day closed."""
    costs = []
    for days in (365, 30):
        contracts = [ACCURACY | {"window": 30, "since": 1}]
        with generated("duckdb", 1000 * days, periods=days, contracts=contracts, periods_complete=False) as project:
            builds(project)
            project.set(periods_complete=True, closed_before=days).write()
            subprocess.run([Path(sys.executable).with_name("dbt"), "parse", "--quiet"], cwd=project.folder, check=True)
            costs.append(timed(project.folder, "build"))
    report("A daily build at day 365, against day 30", costs[0].seconds, costs[1].seconds)
    report("Its memory", costs[0].megabytes, costs[1].megabytes, "MB")


def many_answers() -> None:
    seconds = []
    for answers in (100_000, 25_000):
        with generated("postgres", 2 * answers) as project:
            project.warehouse.execute(
                "insert into human_labels select item_id, 'synthetic', label, mod(item_id, 5) > 0 from predictions "
                "where mod(item_id, 2) = 0"
            )
            seconds.append(sum(cost.seconds for cost in builds(project)))
    report("100,000 earlier answers on postgres, against 25,000: first build and rebuild", *seconds)


def with_helpers() -> None:
    """Both builds read the same table of four sources."""
    costs = []
    for helpers in (["a", "b", "c"], []):
        contract = RATES | {"source": "llm", "helpers": helpers}
        with generated("duckdb", 20 * MILLION, contracts=[contract]) as project:
            for step, name in enumerate("abc", start=11):
                project.warehouse.execute(
                    f"insert into predictions select item_id, '{name}', case when mod(item_id, {step}) = 0 then 'c0' "
                    "else label end, confidence from predictions where source = 'llm'"
                )
            subprocess.run([Path(sys.executable).with_name("dbt"), "parse", "--quiet"], cwd=project.folder, check=True)
            costs.append(timed(project.folder, "build"))
    report("First build, 20 million on duckdb, with three helpers against none", costs[0].seconds, costs[1].seconds)
    report("Rows that leave the warehouse, with three helpers against none", costs[0].rows, costs[1].rows, "rows")


def statements_sent(warehouse: str, package: Path) -> list[list[str]]:
    """By a rebuild with nothing new, and then by one with new answers, with the labelcert in the given folder."""

    def build() -> list[str]:
        command = [sys.executable, str(Path(__file__).with_name("counted.py"))]
        environment = os.environ | {"PYTHONPATH": str(package / "src")}
        process = subprocess.run(command, cwd=project.folder, env=environment, stdout=subprocess.PIPE, text=True)
        if process.returncode:
            sys.exit(process.stdout)
        return process.stdout.splitlines()

    with generated(warehouse, 1000) as project:
        link = project.folder / "dbt_packages" / "labelcert"
        link.unlink()
        link.symlink_to(package)
        build()
        unchanged = build()
        answer_queue(project)
        return [unchanged, build()]


def statements(commit: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], cwd=PACKAGE, check=True, stdout=subprocess.PIPE)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        for warehouse in ("duckdb", "postgres"):
            ours, theirs = (statements_sent(warehouse, package) for package in (PACKAGE, Path(folder)))
            for case, *both in zip(("nothing new", "new answers"), ours, theirs, strict=True):
                work = [sum(sql not in ("BEGIN", "COMMIT") for sql in sent) for sent in both]
                report(f"Rebuild with {case} on {warehouse}, against {commit}", *work, "statements")
                report("The same with BEGIN and COMMIT", *map(len, both), "statements")


def on_spark() -> None:
    Spark.is_for_small_jobs = False
    seconds = []
    for items in (1000, 5 * MILLION):
        with generated("spark", items) as project:
            start = time.perf_counter()
            assert len(project.build().table("queue")) == 67
            seconds.append(time.perf_counter() - start)
    report("First build, 5 million on spark, against 1,000", seconds[1], seconds[0])


def in_memory(library: str) -> None:
    rng = np.random.default_rng(0)
    ids, labels = [f"item-{number}" for number in range(MILLION)], rng.choice(["c0", "c1", "c2"], MILLION).tolist()
    columns = {"item_id": ids, "source": ["llm"] * MILLION, "label": labels, "confidence": rng.random(MILLION)}
    predictions, runs = nw.from_dict(columns, backend=library).to_native(), []
    for _ in range(3):
        moments = [time.perf_counter()]
        assert [int(md5(f"salt:{item_id}".encode()).hexdigest()[:13], 16) for item_id in ids]
        moments.append(time.perf_counter())
        study = Study(predictions, [ACCURACY, RATES])
        queue = nw.from_native(study.table("queue"))["item_id"].to_list()
        moments.append(time.perf_counter())
        people = {"annotator_id": "synthetic", "is_blind": True}
        study.add_answers([people | {"item_id": each, "label": labels[int(each[5:])]} for each in queue])
        study.table("queue")
        runs.append(np.diff([*moments, time.perf_counter()]))
    hashing, first, later = 1000 * np.min(runs, axis=0)
    report(f"Study to its first queue, 1 million in {library}, against hashing the ids", first, hashing, "ms")
    report("A later round, against that first one", later, first, "ms")


PARTS = {
    "fixed": against_trivial_model,
    "command": against_dbt_build,
    "duckdb": lambda: against_floor("duckdb", 20 * MILLION),
    "postgres": lambda: against_floor("postgres", 5 * MILLION),
    "memory": within_memory_limit,
    "growth": growth,
    "year": a_year_of_days,
    "answers": many_answers,
    "helpers": with_helpers,
    "statements": lambda: statements(options.against),
    "spark": on_spark,
    "pandas": lambda: in_memory("pandas"),
    "polars": lambda: in_memory("polars"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--against", default="210e91e", help="the commit whose statements are counted for comparison")
    options = parser.parse_args()
    print("| Measure | Value | Against | Ratio |\n| --- | --- | --- | --- |")
    for part in options.only:
        PARTS[part]()
