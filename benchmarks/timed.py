"""The programs that the scale benchmark times, each in a process of its own.

timed.py build          `dbt build` in the current folder, counting the rows that Python fetches
timed.py dbt            the same in a project without labelcert
timed.py pandas DSN     the alternative: pull the predictions into pandas, and call ppi_py
"""

import sys


def build() -> None:
    from dbt.cli.main import dbtRunner

    fetched = [0]
    if sys.argv[1] == "build":
        from dbt_labelcert.bridge import Bridge

        read = Bridge.rows

        def counting(bridge: Bridge, sql: str) -> list:
            rows = read(bridge, sql)
            fetched[0] += len(rows)
            return rows

        Bridge.rows = counting
    succeeded = dbtRunner().invoke(["build", "--quiet"]).success
    print(fetched[0])
    sys.exit(not succeeded)


def pandas(dsn: str) -> None:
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
    print(len(predictions) + len(answers))


if __name__ == "__main__":
    pandas(sys.argv[2]) if sys.argv[1] == "pandas" else build()
