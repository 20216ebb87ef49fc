"""The labels that each tool needs to certify most of the best coverage."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from harness.simulated import Run
from matplotlib.figure import Figure
from scipy import stats

from benchmarks.peers import learn_then_test, mapie
from benchmarks.peers.learn_then_test import Grid
from benchmarks.peers.potato import Potato
from benchmarks.risk import BUDGETS, GOAL, Case, Curve, curve_to_goal, labels_to_goal
from benchmarks.tables import show, with_means
from labelcert.contracts.outcome import Row
from labelcert.simulation.summary import simulate
from labelcert.stats.frame import Bools, Ints

FIRST_STEP = 100
OURS, RAISED = "labelcert", "raised in steps"
STYLES = {
    OURS: ("#0b6e4f", "-"),
    RAISED: ("#0b6e4f", ":"),
    "Learn-then-Test": ("#1f5fa8", "-"),
    "MAPIE": ("#8e44ad", "--"),
    "Potato": ("#b5651d", "-"),
}
Curves = dict[Case, Curve]


def report(cases: list[Case], runs: int, plot: Path) -> None:
    """Each peer gets the one setting that needs the fewest labels over all the cases."""
    peers: dict[str, dict[str, Curves]] = {}
    drawn: dict[Case, dict[str, Curve]] = {}

    def settings() -> Iterator[Row]:
        for peer, setting, curves in peer_curves(cases, runs):
            peers.setdefault(peer, {})[setting] = curves
            yield {"peer": peer, "setting": setting, "labels, geometric mean": round(_mean_labels(curves))}

    def row(case: Case) -> Row:
        (ours, false), (raised, ever_false) = _ours(case, runs), _raised(case, runs)
        drawn[case] = {OURS: ours, RAISED: raised} | {peer: curves[case] for peer, curves in best.items()}
        labels = {name: labels_to_goal(case, curve) for name, curve in drawn[case].items()}
        strongest = min(labels[peer] for peer in peers)
        hindsight = min(labels_to_goal(case, curves[case]) for own in peers.values() for curves in own.values())
        return {
            "data, source, error": case.name,
            "best coverage": case.best_coverage,
            **{name: round(count) for name, count in labels.items()},
            **{f"{peer} ÷ labelcert": labels[peer] / labels[OURS] for peer in peers},
            "strongest ÷ labelcert": strongest / labels[OURS],
            "strongest ÷ raised": strongest / labels[RAISED],
            "the case's best setting ÷ labelcert": hindsight / labels[OURS],
            "false certificates, worst budget": false,
            "false at any step": ever_false,
        }

    show("Labels to certify 80% of the best coverage: the peers' settings", settings())
    best = {peer: min(own.values(), key=_mean_labels) for peer, own in peers.items()}
    show("Labels to certify 80% of the best coverage", with_means(map(row, cases)))
    _plot(drawn, plot)


def peer_curves(cases: list[Case], runs: int) -> Iterator[tuple[str, str, Curves]]:
    for peer, module, own_runs in (("Learn-then-Test", learn_then_test, 10 * runs), ("MAPIE", mapie, 2 * runs)):
        for setting, certify in module.SETTINGS.items():
            yield peer, setting, {case: _one_shot(case, certify, own_runs) for case in cases}
    potato = Potato()
    both = {
        case: np.mean(
            [potato.coverage(case.confidence, case.wrong, case.error, case.budgets, s) for s in range(runs)], 0
        )
        for case in cases
    }
    for index, setting in enumerate(("one look", "a look at each budget")):
        yield "Potato", setting, {case: dict(zip(case.budgets, both[case][index], strict=True)) for case in cases}


def _one_shot(case: Case, certify: Callable[[Grid, Bools, float, Ints], float], runs: int) -> Curve:
    test, rng = partial(certify, Grid(case.confidence), case.wrong, case.error), np.random.default_rng(0)
    orders = [rng.choice(len(case.wrong), case.budgets[-1], replace=False) for _ in range(runs)]
    return curve_to_goal(case, case.budgets, lambda budget: np.mean([test(order[:budget]) for order in orders]))


def _ours(case: Case, runs: int) -> tuple[Curve, float]:
    """A new study at each budget, and the highest share of false certificates."""
    false = []

    def coverage(budget: int) -> float:
        result = simulate(case.settings(budget=budget), case.dataset, runs)["results"][0]
        false.append(result["false_certificate_rate"])
        return result["mean_coverage"]

    return curve_to_goal(case, case.budgets, coverage), max(false)


def _raised(case: Case, runs: int) -> tuple[Curve, float]:
    """Studies whose budget is raised step by step, and the share of them that ever held a false certificate."""
    studies = [Run(case.settings(budget=FIRST_STEP), case.dataset, np.random.default_rng(run)) for run in range(runs)]
    was_false = np.zeros(runs, dtype=bool)

    def coverage(budget: int) -> float:
        for study in studies:
            study.settings = study.settings.model_copy(update={"budget": budget})
        measures = [study.play().measures() for study in studies]
        was_false[[bool(each["false_certificate_rate"]) for each in measures]] = True
        return float(np.mean([each["mean_coverage"] for each in measures]))

    steps = [budget for budget in case.budgets if budget >= FIRST_STEP]
    return curve_to_goal(case, steps, coverage), float(was_false.mean())


def _mean_labels(curves: Curves) -> float:
    return float(stats.gmean([labels_to_goal(case, curve) for case, curve in curves.items()]))


def _plot(drawn: dict[Case, dict[str, Curve]], path: Path) -> None:
    figure = Figure(figsize=(12, 2.2 * -(-len(drawn) // 5) + 0.6), layout="constrained")
    panels = figure.subplots(-(-len(drawn) // 5), 5, sharey=True, squeeze=False).ravel()
    for panel, (case, curves) in zip(panels, drawn.items(), strict=False):
        for name, (colour, line) in STYLES.items():
            label = f"{OURS}, {name}" if name == RAISED else name
            panel.plot(list(curves[name]), list(curves[name].values()), line, color=colour, label=label)
        panel.axhline(GOAL * case.best_coverage, color="grey", linewidth=0.7, label="80% of the best coverage")
        panel.set(xscale="log", xlim=(BUDGETS[0], BUDGETS[-1]), ylim=(0, 1.02))
        panel.set_title(case.name, fontsize=9)
        panel.set_xticks([100, 400, 1600], ["100", "400", "1,600"])
    for panel in panels[len(drawn) :]:
        panel.remove()
    figure.supxlabel("Budget of human labels")
    figure.supylabel("Mean certified coverage")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=6, frameon=False)
    figure.savefig(path, dpi=100)
