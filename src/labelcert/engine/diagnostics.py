"""The tables that describe a contract's sample and the people behind it, without passing or failing anything."""

from labelcert import people
from labelcert.engine.rows import grouped
from labelcert.engine.spellings import Vocabulary
from labelcert.engine.trial import Trial
from labelcert.frame import NO_LABEL
from labelcert.outcome import Outcome, Row

ANNOTATOR_CONFIDENCE = 0.9


def trial_tables(trial: Trial, outcome: Outcome, anchoring_counts: Row | None) -> dict[str, list[Row]]:
    contract, cells, pool, sample = trial.contract, trial.cells, trial.pool, outcome.sample
    has_both = anchoring_counts and anchoring_counts["blind_answers"] and anchoring_counts["non_blind_answers"]
    return {
        "sample": _sample_rows(trial, outcome),
        "confusion": people.confusion(cells, pool, sample, contract.confidence),
        "agreement": people.agreement(contract, cells, pool, trial.answers, sample),
        "calibration": people.calibration(contract, cells, pool, sample),
        "anchoring": [people.anchoring(anchoring_counts, contract.confidence)] if anchoring_counts and has_both else [],
    }


def _sample_rows(trial: Trial, outcome: Outcome) -> list[Row]:
    pool, sample = trial.pool, outcome.sample
    names = {**dict(enumerate(pool.labels)), NO_LABEL: None}
    columns = {
        "item_id": pool.item_id[sample.rows].tolist(),
        "stratum": [sample.strata[stratum] for stratum in sample.stratum],
        "inclusion_probability": sample.inclusion_probability.tolist(),
        "machine_label": [names[code] for code in trial.cells.label[pool.cell[sample.rows]].tolist()],
        "human_label": [names[code] for code in pool.human[sample.rows].tolist()],
    }
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def annotator_rows(answers: list[Row], gold: list[Row], vocabulary: Vocabulary) -> list[Row]:
    """Everyone who gave a blind answer, left out or not. Of several readings of an answer, the latest counts."""
    rows, gold_by_task = [], grouped(gold, "task")
    for task, frozen in sorted(grouped(answers, "task").items()):
        in_turn = sorted(frozen, key=lambda row: (row["label_key"] is not None, row["load_number"]))
        latest = {(row["item_id"], row["annotator_id"]): row["label_key"] for row in in_turn}
        stated = ((row["item_id"], vocabulary.key(task, row["label"])) for row in gold_by_task[task])
        known = sorted((item, key) for item, key in stated if key)
        left_out = {row["annotator_id"] for row in frozen if row["is_left_out"]}
        given = [(*pair, latest[pair]) for pair in sorted(latest)]
        rows += [
            row | {"task": task, "is_left_out": row["annotator_id"] in left_out}
            for row in people.annotators(given, dict(known), ANNOTATOR_CONFIDENCE)
        ]
    return rows
