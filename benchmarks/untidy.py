"""Results beside answers that the queue did not ask for. Prints the tables of docs/benchmarks/untidy-answers.md."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import synthetic, untidy
from harness.population import Population
from harness.simulated import Run, dataset, settings_for

from benchmarks.risk import load
from benchmarks.tables import markdown
from labelcert.contracts.outcome import Row
from labelcert.stats.mismatch import mismatch

RISK = settings_for(synthetic.ACCURACY)
RATES = settings_for(synthetic.RATES, queue_size=400)


def generators(runs: int, stream: int = 1) -> Iterator[np.random.Generator]:
    return (np.random.default_rng([run, stream]) for run in range(runs))


def summary(replays: Iterable[Run]) -> Row:
    measures = [replay.measures() | {"status": replay.status} for replay in replays]
    return {
        "machine rows miss": float(np.mean([run["unanswered_miss_rate"] for run in measures])),
        "coverage": float(np.mean([run["mean_coverage"] for run in measures])),
        "infeasible": float(np.mean([run["status"] == "infeasible" for run in measures])),
    }


def handed_over(data: Path, runs: int) -> Iterator[Row]:
    for name, source, size in (("mmlu_gpt", "gpt-4-turbo", 1500), ("ferplus", "microsoft", 6358)):
        whole = load(data, name, source)
        frames = [whole.take(rng.choice(len(whole.item_id), size, replace=False)) for rng in generators(runs, 2)]
        case = {"data": f"{name}, {size:,} items"}
        for share, is_blind in ((0, True), (0.1, True), (0.3, True), (0.6, True), (0.3, False)):
            pairs = zip(frames, generators(runs), strict=True)
            replays = (untidy.after_tuning(RISK, frame, share, rng, is_blind=is_blind) for frame, rng in pairs)
            answers = f"earlier, tuned on{'' if is_blind else ', not blind'}" if share else "none"
            yield case | {"answers": answers, "share": f"{share:.0%}"} | summary(replays)
        for choose in (untidy.easiest, untidy.hardest, untidy.random):
            for share, when in ((0.1, "during"), (0.3, "during"), (0.6, "during"), (0.3, "after")):
                pairs = zip(frames, generators(runs), strict=True)
                replays = (untidy.with_unasked(RISK, frame, choose(frame, share), rng, when) for frame, rng in pairs)
                yield case | {"answers": f"{choose.__name__}, {when}", "share": f"{share:.0%}"} | summary(replays)


def leaning_to_errors(data: Path, runs: int) -> Iterator[Row]:
    yelp, google, faces = load(data, "yelp", "amazon"), load(data, "yelp", "google"), load(data, "ferplus", "microsoft")
    cases = {
        "yelp, amazon: where google differs": (yelp, lambda _: yelp.item_id[yelp.machine != google.machine]),
        "ferplus, microsoft: appeals": (faces, lambda rng: untidy.appeals(faces, rng)),
    }
    for name, (frame, choose) in cases.items():
        plain = summary(Run(RISK, dataset(llm=frame), rng).play() for rng in generators(runs))
        for when in ("before", "during"):
            found = summary(untidy.with_unasked(RISK, frame, choose(rng), rng, when) for rng in generators(runs))
            ratio = {"against none": found["coverage"] / plain["coverage"], "infeasible with none": plain["infeasible"]}
            yield {"data and answers": name, "when": when} | found | ratio


def first_intervals(data: Path, runs: int) -> Iterator[Row]:
    for name, source in (("stance", "gpt-4o"), ("20news", "classifier"), ("imagenetv2", "resnet-152")):
        whole = dataset(llm=(frame := load(data, name, source)))
        replays = (Run(RATES, whole, rng).play() for rng in generators(runs))
        misses = [untidy.first_interval_misses(replay.outcomes[0].statement, frame) for replay in replays]
        yield {"data": name, "classes": len(set(frame.truth)), "first interval misses": float(np.mean(misses))}


def leaving_out(_: Path, runs: int) -> Iterator[Row]:
    frame = synthetic.labelled(20_000)
    frame = replace(frame, confidence=np.ones(20_000))
    for order, reuse_sample in (("fresh, the default", False), ("kept, by reuse_sample", True)):
        settings = settings_for(synthetic.ACCURACY | {"reuse_sample": reuse_sample}, budget=800, queue_size=400)
        passes = [untidy.after_leaving_out(settings, frame, 0.105, rng) for rng in generators(runs)]
        yield {"order": order, "false certificates": float(np.mean(passes))}


def external_samples(data: Path, runs: int) -> Iterator[Row]:
    for name, source in (("yelp", "amazon"), ("ferplus", "microsoft"), ("imagenetv2", "resnet-152")):
        frame = load(data, name, source)
        population = Population.of(frame.machine, frame.truth, frame.confidence)
        by_doubt, row = np.argsort(frame.confidence, kind="stable"), {"data": name}
        for words, share in (("every item", 1), ("the least sure 90%", 0.9), ("the least sure 20%", 0.2)):
            drawn = (rng.choice(by_doubt[: int(share * len(by_doubt))], 500, replace=False) for rng in generators(runs))
            cells, unstated = population.cells, np.full(500, np.nan)
            refused = [bool(mismatch(cells, cells.items > 0, population.cell[items], unstated)) for items in drawn]
            row[f"refused, from {words}"] = f"{sum(refused):,} of {runs:,}"
        yield row


def confusion_intervals(data: Path, runs: int) -> Iterator[Row]:
    for name, source in (("yelp", "amazon"), ("ferplus", "microsoft"), ("imdb", "classifier")):
        frame, covers = load(data, name, source), []
        truth, twice_over = Counter(zip(frame.machine, frame.truth, strict=True)), dataset(frame, frame)
        for rng in generators(runs):
            _, second_period = Run(RISK, twice_over, rng).play_periods().played()[1]
            covers += [
                row["lower_bound"] <= truth[row["machine_label"], row["human_label"]] <= row["upper_bound"]
                for row in second_period.rows("confusion")
                if row["machine_label"] != row["human_label"]
            ]
        yield {"data": name, "intervals that miss": 1 - float(np.mean(covers))}


PARTS = {
    "handed-over": (handed_over, 1),
    "leaning": (leaning_to_errors, 1),
    "first-interval": (first_intervals, 5),
    "leaving-out": (leaving_out, 5),
    "external": (external_samples, 50),
    "confusion": (confusion_intervals, 1),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder with one folder per data set")
    parser.add_argument("--runs", type=int, default=300, help="the quicker parts get 5 or 50 times as many")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    for name in options.only:
        rows, multiple = PARTS[name]
        print(f"## {name}\n\n{markdown(list(rows(options.data, multiple * options.runs)))}\n", flush=True)


if __name__ == "__main__":
    main()
