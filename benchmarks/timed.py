"""The programs that the scale benchmark times, each in a process of its own. They print peak kB and rows.

timed.py build          `dbt build` in the current folder, counting the rows that Python fetches
timed.py dbt            the same in a project without labelcert
timed.py labelcert …    the command, with these arguments
timed.py pandas DSN     the alternative: pull the predictions into pandas, and call ppi_py
"""

import sys
from pathlib import Path


def build() -> int:
    from dbt.cli.main import dbtRunner

    fetched = [0]
    if sys.argv[1] == "build":
        from dbt_labelcert.bridge import Bridge

        read = Bridge.fetch

        def counting(bridge: Bridge, sql: str) -> tuple:
            names, rows = read(bridge, sql)
            fetched[0] += len(rows)
            return names, rows

        Bridge.fetch = counting
    if not dbtRunner().invoke(["build", "--quiet"]).success:
        sys.exit(1)
    return fetched[0]


def pandas(dsn: str) -> int:
    import warnings

    import pandas as pd
    import psycopg2
    from ppi_py import ppi_mean_ci

    warnings.simplefilter("ignore")
    connection = psycopg2.connect(dsn)
    predictions, answers = (
        pd.read_sql(f"select * from {name}", connection) for name in ("predictions", "human_labels")
    )
    sample = answers.merge(predictions, on="item_id", suffixes=("_human", ""))
    human, machine, rest = (
        column.eq("c0").to_numpy(float) for column in (sample.label_human, sample.label, predictions.label)
    )
    ppi_mean_ci(human, machine, rest, alpha=0.1)
    return len(predictions) + len(answers)


def command() -> int:
    from labelcert.cli.main import main

    if code := main(sys.argv[2:], standalone_mode=False):
        sys.exit(code)
    return 0


if __name__ == "__main__":
    rows = {"pandas": lambda: pandas(sys.argv[2]), "labelcert": command}.get(sys.argv[1], build)()
    # getrusage would report the parent's memory too, which a child starts with.
    print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0], rows)
