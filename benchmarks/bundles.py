"""Time and memory to write and verify a bundle, for docs/benchmarks/bundles.md."""

import argparse
from collections.abc import Iterator

import duckdb

from benchmarks.scale import MILLION, answer_queue, generated, timed
from benchmarks.tables import show
from labelcert.contracts.outcome import Row

COMMANDS = {
    "write": ("certificate", "--output", "bundle.zip"),
    "verify": ("verify", "bundle.zip"),
    "verify --labels": ("verify", "bundle.zip", "--labels", "delivered.csv"),
}


def measured(warehouse: str, items: int) -> Iterator[Row]:
    tasks = {"default": {"labels": ["c0", "c1", "c2", "other"]}}
    with generated(warehouse, items, queue_size=400, tasks=tasks) as project:
        build = timed(project.folder, "build")
        while project.table("queue"):
            answer_queue(project)
            timed(project.folder, "build")
        for name, arguments in COMMANDS.items():
            if "--labels" in arguments:
                if warehouse != "duckdb":
                    continue
                with duckdb.connect(project.warehouse.path) as connection:
                    kept = connection.sql("select item_id, label from labelcert_labels where decision = 'machine'")
                    kept.write_csv(str(project.folder / "delivered.csv"))
            cost = timed(project.folder, "labelcert", *arguments)
            yield {
                "warehouse": warehouse,
                "items": f"{items:,}",
                "command": name,
                "seconds": round(cost.seconds),
                "÷ first build": cost.seconds / build.seconds,
                "peak MB": round(cost.megabytes),
                "bundle MB": round((project.folder / "bundle.zip").stat().st_size / 2**20),
            }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warehouses", nargs="+", default=["duckdb", "postgres"])
    parser.add_argument("--items", nargs="+", type=int, default=[10_000, MILLION, 10 * MILLION])
    options = parser.parse_args()
    show("Bundles", (row for name in options.warehouses for items in options.items for row in measured(name, items)))
