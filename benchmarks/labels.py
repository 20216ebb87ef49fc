"""labelcert, Potato and ppi_py side by side. Prints the tables of docs/benchmarks, and draws their plot."""

import argparse
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks import rates, risk
from benchmarks.potato import Potato
from labelcert.contracts.outcome import Row
from labelcert.stats.frame import Floats

STYLES = {
    "labelcert": ("#0b6e4f", "-"),
    "Potato, one look": ("#b5651d", "-"),
    "Potato, a look at each budget": ("#b5651d", ":"),
}
PARTS = ("cost", "small-frames", "forecast", "second-period", "rates")


def plot(measured: dict[risk.Case, dict[str, Floats]], path: Path) -> None:
    figure = Figure(figsize=(12, 2.2 * -(-len(measured) // 5) + 0.6), layout="constrained")
    panels = figure.subplots(-(-len(measured) // 5), 5, sharey=True, squeeze=False).ravel()
    for panel, (case, curves) in zip(panels, measured.items(), strict=False):
        for name, (colour, line) in STYLES.items():
            panel.plot(risk.BUDGETS[: len(curves[name])], curves[name], line, color=colour, label=name)
        panel.axhline(risk.GOAL * case.best_coverage, color="grey", linewidth=0.7, label="80% of the best coverage")
        panel.set(xscale="log", xlim=(50, 3200), ylim=(0, 1.02))
        panel.set_title(case.name, fontsize=9)
        panel.set_xticks([100, 400, 1600], ["100", "400", "1,600"])
    for panel in panels[len(measured) :]:
        panel.remove()
    figure.supxlabel("Budget of human labels")
    figure.supylabel("Mean certified coverage")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(path, dpi=100)


def show(title: str, rows: list[Row]) -> None:
    print(f"## {title}\n\n{rates.markdown(rows) if rows else 'No case applies.'}\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder with one folder per data set")
    parser.add_argument("--cases", type=Path, required=True, help="the folder of label_cost.csv and interval_cost.csv")
    parser.add_argument("--potato", type=Path, required=True, help="the folder that Potato is installed in")
    parser.add_argument("--plot", type=Path, default=Path("docs/images/coverage.png"))
    parser.add_argument("--runs", type=int, default=100, help="for selective risk; rates get 20 times as many")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    cases, runs = risk.load_cases(options.data, options.cases / "label_cost.csv"), options.runs
    if "cost" in options.only:
        potato = Potato(options.potato)
        measured = {case: risk.curves(case, potato, runs) for case in cases}
        show("Labels to certify 80% of the best coverage", risk.cost_rows(measured))
        plot(measured, options.plot)
    if "small-frames" in options.only:
        show("Runs in which the kept, unanswered labels miss the target", list(risk.small_frame_rows(cases, runs)))
    if "forecast" in options.only:
        show("labels_needed", list(risk.forecast_rows(cases, runs)))
    if "second-period" in options.only:
        show("A second period", list(risk.second_period_rows(cases, runs)))
    if "rates" in options.only:
        for title, rows in rates.tables(options.data, options.cases / "interval_cost.csv", 20 * runs):
            show(title, rows)


if __name__ == "__main__":
    main()
