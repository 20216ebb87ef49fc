"""Results on data that moves. Prints the tables of docs/benchmarks/moving-data.md."""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness.moving import Stream, renamed
from harness.synthetic import Labelled

from benchmarks.risk import load
from benchmarks.tables import markdown
from benchmarks.untidy import generators
from labelcert.contracts.outcome import Row

ERROR = 0.05
RISK = {"id": "risk", "kind": "selective_risk", "error": ERROR}
RATE = {"id": "rate", "kind": "ppi"}
Generator = np.random.Generator


def drawn(data: Labelled, size: int, name: object, rng: Generator) -> Labelled:
    return renamed(data.take(rng.choice(len(data.item_id), size, replace=False)), name)


def with_errors(data: Labelled, rate: float, rng: Generator) -> Labelled:
    """The same confidences, with exactly that share of errors, spread evenly over them."""
    rank = np.argsort(np.argsort(-data.confidence, kind="stable")) + rng.random()
    is_wrong = np.floor((rank + 1) * rate) > np.floor(rank * rate)
    first, second = np.unique(data.machine)
    return replace(data, truth=np.where(is_wrong == (data.machine == first), second, first))


class Day(NamedTuple):
    answers: int
    certificate: Row
    machine_rows: list[Row]


def days(make: Callable[[int], Labelled], count: int, rng: Generator, **contract: object) -> tuple[Stream, list[Day]]:
    """Each day is answered before the next arrives. Only the last three are reported, which keeps builds short."""
    run, played = Stream([RISK | contract], rng), []
    for day in range(1, count + 1):
        answers = run.add(make(day), period=str(day)).play()
        played.append(Day(answers, run.certificate(), run.table("labels", period=str(day), decision="machine")))
        run.study.update(contracts=[RISK | contract | {"since": max(day - 1, 1)}])
    return run, played


def handed_over(played: list[Day]) -> list[Row]:
    return [row for day in played for row in day.machine_rows]


def daily_cost(data: Path, runs: int) -> Iterator[Row]:
    for name, source, error in (("imdb", "classifier", 0.05), ("20news", "classifier", 0.03)):
        whole = load(data, name, source)
        for window, count in ((1, 10), (30, 60)):
            found = []
            for rng in generators(max(runs // 4, 1)):
                run, played = days(lambda day: drawn(whole, 1000, day, rng), count, rng, window=window, error=error)  # noqa: B023
                later = [
                    (d.answers, d.certificate["coverage"], d.certificate["status"] == "violated")
                    for d in played[count // 2 :]
                ]
                found.append((*np.mean(later, axis=0), run.error_rate(handed_over(played[count // 2 :]))))
            means = zip(
                ("answers a day", "kept", "violated", "errors in machine rows"), np.mean(found, axis=0), strict=True
            )
            yield (
                {"data": f"{name}, error {error}", "window": window}
                | dict(means)
                | {"least kept": min(run[1] for run in found)}
            )


def false_certificates(data: Path, runs: int) -> Iterator[Row]:
    imdb = load(data, "imdb", "classifier")
    rates = {"steady, 5.1% wrong": lambda _: 0.051, "drifting from 1% to 9%": lambda day: 0.01 + 0.08 * day / 16}
    for name, rate in rates.items():
        found = []
        for rng in generators(runs // 2):
            run, played = days(lambda day: with_errors(drawn(imdb, 1000, day, rng), rate(day), rng), 16, rng, window=8)  # noqa: B023
            for day in range(1, 17):
                window, own = (run.error_rate(handed_over(played[max(day - span, 0) : day])) for span in (8, 1))
                found.append((run.has_ever_been_false(str(day), ERROR), window > ERROR, own > ERROR))
        names = ("false", "machine rows miss", "in the period alone")
        yield {"model": f"{name}, window 8"} | dict(zip(names, np.mean(found, axis=0), strict=True))
    found = []
    for rng in generators(2 * runs):
        run = Stream([RISK], rng)
        for number, size in enumerate([5000] + [250] * 12):
            run.add(with_errors(drawn(imdb, size, number, rng), 0.052, rng)).play()
        is_missed = run.error_rate(run.table("labels", decision="machine")) > ERROR
        found.append((run.has_ever_been_false("all", ERROR), is_missed, is_missed))
    yield {"model": "5.2% wrong, 12 late batches"} | dict(zip(names, np.mean(found, axis=0), strict=True))


def jumps(data: Path, runs: int) -> Iterator[Row]:
    imdb, found = load(data, "imdb", "classifier"), []
    for rng in generators(runs):

        def make(day: int, rng: Generator = rng) -> Labelled:
            return with_errors(drawn(imdb, 1000, day, rng), 4 * ERROR, rng) if day > 10 else drawn(imdb, 1000, day, rng)

        violated = [day.certificate["status"] == "violated" for day in days(make, 12, rng, window=30)[1]]
        found.append((np.mean(violated[1:10]), violated[10], any(violated[10:])))
    yield dict(zip(("violated before", "in the first period", "within two"), np.mean(found, axis=0), strict=True))


def late_rows(data: Path, runs: int) -> Iterator[Row]:
    for name, source, contract in (
        ("imdb", "classifier", RISK),
        ("yelp", "google", RISK | {"error": 0.1}),
        ("yelp", "google", RATE),
        ("toxicity", "perspective", RATE),
    ):
        whole = load(data, name, source)
        for size, batches in ((1000, 1), (9000, 1), (9000, 8)):
            found = []
            for rng in generators(runs):
                items, run = drawn(whole, size * 108 // 100, 0, rng), Stream([contract], rng)
                first, before = run.add(items.take(np.arange(size))).play(), run.certificate()
                more = sum(
                    run.add(items.take(rows)).play()
                    for rows in np.array_split(np.arange(size, size * 108 // 100), batches)
                )
                after = run.certificate()
                if before["status"] == "met":
                    found.append(
                        (
                            more / first,
                            after["items_in_frame"] > size,
                            (after["items_kept"] or 1) / (before["items_kept"] or 1),
                        )
                    )
            case = {"data": f"{name}, {size:,} items", "kind": contract["kind"], "batches": batches}
            yield case | dict(
                zip(
                    ("more answers", "late rows covered", "labels kept, against before"),
                    np.mean(found, axis=0),
                    strict=True,
                )
            )


def intervals(data: Path, runs: int) -> Iterator[Row]:
    toxic, yelp = load(data, "toxicity", "perspective"), load(data, "yelp", "google")
    for name, whole, second in (("toxicity", toxic, toxic), ("yelp", yelp, load(data, "yelp", "amazon"))):
        label, rows = (
            min(np.unique(whole.truth), key=lambda each: np.mean(whole.truth == each)),
            np.arange(len(whole.truth)),
        )
        late = np.argsort(whole.truth != label, kind="stable")[: len(rows) // 3][::4]
        cases = {
            "all answered": ({}, 0, [(whole, {})]),
            "window of 3": (
                {"window": 3},
                0,
                [(whole.take(own), {"period": str(n)}) for n, own in enumerate(np.split(rows, [1000, 6000]))],
            ),
            "8% late rows, rich in the label": (
                {},
                0,
                [(whole.take(own), {}) for own in (np.setdiff1d(rows, late), late)],
            ),
            "two versions": (
                {},
                0,
                [(whole.take(rows[:6000]), {"model_version": "a"}), (second.take(rows[6000:]), {"model_version": "b"})],
            ),
            "3% missing": ({"max_missing": 0.05}, 0.03, [(whole, {})]),
            "5% missing": ({"max_missing": 0.05}, 0.05, [(whole, {})]),
            "5% missing, 10% allowed": ({"max_missing": 0.1}, 0.05, [(whole, {})]),
        }
        for case, (settings, missing, loads) in cases.items():
            truth, found = np.mean(np.concatenate([each.truth for each, _ in loads]) == label), []
            for rng in generators(10 * runs):
                run = Stream([RATE | settings], rng, missing, queue_size=400)
                for each, columns in loads:
                    run.add(each, **columns).play()
                row = run.table("prevalence", label=label)[-1]
                found.append(
                    (
                        row["status"] == "met",
                        row["lower_bound"] <= truth <= row["upper_bound"],
                        row["upper_bound"] - row["lower_bound"],
                    )
                )
            met = np.array([each[1:] for each in found if each[0]]).mean(axis=0)
            yield {
                "data": name,
                "case": case,
                "met": np.mean([each[0] for each in found]),
                "coverage": met[0],
                "width, points": 100 * met[1],
            }


def shared_items(data: Path, runs: int) -> Iterator[Row]:
    toxic, imdb = load(data, "toxicity", "perspective"), load(data, "imdb", "classifier")
    for kinds in ((RATE, RATE), (RISK, RATE), (RISK, RISK)):
        found = []
        for rng in generators(runs):
            run = Stream([kind | {"id": task, "task": task} for kind, task in zip(kinds, "ab", strict=True)], rng)
            second = toxic if kinds[1] is RATE else imdb
            run.add_together(
                [(drawn(own, 10_000, 0, rng), {"task": task}) for own, task in ((imdb, "a"), (second, "b"))]
            ).play()
            found.append(len({row["item_id"] for row in run.answers}) / len(run.answers))
        yield {"kinds": " and ".join(str(kind["kind"]) for kind in kinds), "items ÷ requests": np.mean(found)}


PARTS = {part.__name__: part for part in (daily_cost, false_certificates, jumps, late_rows, intervals, shared_items)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder with one folder per data set")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    for name in options.only:
        print(f"## {name}\n\n{markdown(list(PARTS[name](options.data, options.runs)))}\n", flush=True)


if __name__ == "__main__":
    main()
