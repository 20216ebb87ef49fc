"""labelcert beside its peers. Prints the tables of docs/benchmarks, and draws their plot."""

import argparse
from pathlib import Path

from benchmarks import comparisons, cost, finished, helpers, rates, risk, two_stages
from benchmarks.peers.glide import Glide
from benchmarks.tables import show, with_means

PARTS = ("cost", "dataset", "small-frames", "forecast", "second-period", "rates", "helpers", "two-stages", "compare")
RUNS, TWO_STAGE_RUNS = 100, 5


def run(part: str, options: argparse.Namespace) -> None:
    data, cases, runs, glide = options.data, options.cases, options.runs or RUNS, Glide(options.glide)

    def risk_cases() -> list[risk.Case]:
        return risk.load_cases(data, cases / "label_cost.csv")

    match part:
        case "cost":
            cost.report(risk_cases(), runs, options.plot)
        case "dataset":
            finished.report(data, cases / "whole_set.csv", runs)
        case "small-frames":
            show("Runs in which the kept, unanswered labels miss the target", risk.small_frame_rows(risk_cases(), runs))
        case "forecast":
            show("labels_needed", risk.forecast_rows(risk_cases(), runs))
        case "second-period":
            show("A second period", risk.second_period_rows(risk_cases(), runs))
        case "rates":
            rates.report(data, cases / "interval_cost.csv", glide, 20 * runs)
        case "helpers":
            show("Rates with helpers", with_means(helpers.rows(data, cases / "helpers.csv", glide, runs), by="method"))
        case "two-stages":
            rows = two_stages.rows(data, cases / "two_stages.csv", options.items, options.runs or TWO_STAGE_RUNS)
            show("Rates in two stages", with_means(rows))
        case "compare":
            comparisons.report(data, 4 * runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder with one folder per data set")
    parser.add_argument("--cases", type=Path, required=True, help="the folder with each part's CSV file of cases")
    parser.add_argument("--glide", type=Path, default=Path(".venv/glide/bin/python"), help="a Python that has GLIDE")
    parser.add_argument("--plot", type=Path, default=Path("docs/images/coverage.png"))
    parser.add_argument(
        "--runs",
        type=int,
        help=f"{RUNS} by default, and {TWO_STAGE_RUNS} for two-stages; rates and the faster peers get a multiple",
    )
    parser.add_argument("--items", type=int, default=10_000_000, help="the size of the frame in two-stages")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    for part in options.only:
        run(part, options)


if __name__ == "__main__":
    main()
