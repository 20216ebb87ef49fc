"""Build the demo until its queue is empty, and print its certificates and rates. Run it from the package's folder."""

import sys
import textwrap
from pathlib import Path
from typing import Any

import duckdb
from dbt.cli.main import dbtRunner
from dbt.contracts.graph.manifest import Manifest

WAREHOUSE = Path("demo.duckdb")
FLAGS = ["--quiet", "--no-send-anonymous-usage-stats", "--profiles-dir", "."]


def rows(sql: str) -> list[Any]:
    with duckdb.connect(WAREHOUSE) as connection:
        return connection.execute(sql).fetchall()


def play() -> None:
    parsed = dbtRunner().invoke(["parse", *FLAGS]).result.to_msgpack()

    def dbt(command: str) -> None:
        runner = dbtRunner(manifest=Manifest.from_msgpack(parsed))  # dbt loses ephemeral models in a used one
        if not runner.invoke([command, *FLAGS]).success:
            sys.exit(1)

    dbt("seed")
    for build in range(1, 31):
        dbt("run")
        ((requests, escalated),) = rows(
            "select (select count(*) from labelcert_queue), count(*) from labelcert_escalations where not is_labelled"
        )
        print(f"Build {build}: {requests:,} items in the queue" + f", {escalated:,} escalated" * bool(escalated))
        if not requests and not escalated:
            return dbt("test")
    sys.exit("The queue did not run empty.")


def report() -> None:
    print("\nCertificates, for the latest period\n")
    for contract, status, text in rows(
        "select contract_id, status, coalesce(statement, reason) from labelcert_certificates "
        "where is_latest order by task = 'moderation', task, contract_id"
    ):
        print(textwrap.fill(text, 118, initial_indent=f"{contract:<17}{status:<12}", subsequent_indent=" " * 29))
    print(f"\nRates\n\n{'contract':<15}{'period':<12}{'label':<10}{'machine':>8}{'corrected':>11}   90% interval")
    for contract, period, label, machine, estimate, lower, upper in rows(
        "select contract_id, period, label, machine_rate, estimate, lower_bound, upper_bound from labelcert_prevalence "
        "where segment = 'all' and label <> 'ok' and contract_id not in ('toxic_views', 'toxic_month') order by all"
    ):
        print(f"{contract:<15}{period:<12}{label:<10}{machine:>8.1%}{estimate:>11.1%}   {lower:.1%} to {upper:.1%}")
    print(f"\nAll the data is synthetic. Every table is in {WAREHOUSE}.")


if __name__ == "__main__":
    WAREHOUSE.unlink(missing_ok=True)
    play()
    report()
