"""The tables that describe any contract's sample and the people behind it. They pass or fail nothing."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from labelcert.checks import listed
from labelcert.contracts.base import Contract, TableRows
from labelcert.contracts.outcome import Evidence, Parameters, RecordedTest, Row
from labelcert.contracts.rows import as_rows, when_tested
from labelcert.stats.arrays import as_numbers
from labelcert.stats.frame import NO_LABEL, Cells, Pool, Sample
from labelcert.stats.people import agreement
from labelcert.stats.people.annotators import Basis, check_annotators
from labelcert.stats.people.calibration import calibration
from labelcert.stats.people.confusion import confusion
from labelcert.stats.people.intervals import Interval, Undefined, count_interval, difference

_ONE_LABEL = "gave one and the same label throughout, so chance explains all agreement."
_REASONS = {
    Undefined.NO_SHARED_ITEMS: "No sampled item has answers from two people. Ask several people about the same items.",
    Undefined.NO_REFERENCE_LABELS: "No sampled item has a reference label yet.",
    Undefined.ONE_LABEL_AMONG_PEOPLE: f"People {_ONE_LABEL}",
    Undefined.ONE_LABEL_THROUGHOUT: f"The model and the people {_ONE_LABEL}",
    Undefined.NO_ANSWERS: "No sampled item here has both a machine label and a reference label yet.",
    Undefined.NO_CONFIDENCE: "The source states no confidence.",
    Undefined.UNKNOWN_SCALE: (
        "The confidences are not probabilities, percentages or log probabilities; rescale them to 0 to 1."
    ),
    Undefined.UNANSWERED_BANDS: "Some bands of confidence have no answers yet.",
    Undefined.ALL_RIGHT: "Every answered label is right, so there is nothing to separate.",
    Undefined.ALL_WRONG: "Every answered label is wrong, so there is nothing to separate.",
}
_SHORTFALLS = {
    Basis.CROWD: (
        "Agrees with the others {:.0%} of the time, on items where they agree with each other {:.0%} of the time."
    ),
    Basis.PAIR: "Agrees with a second person {:.0%} of the time, against {:.0%} for other pairs of people.",
    Basis.GOLD: "Is right on {:.0%} of gold items, against {:.0%} for the others.",
}


@when_tested
def agreement_rows(test: RecordedTest, contract: Contract, evidence: Evidence, parameters: Parameters) -> list[Row]:
    """One row for each measure, on the sampled items that have the answers that it needs."""
    pool, confidence = evidence.pool, contract.confidence
    shared = agreement.shared_items(pool, evidence.answers, test.sample)
    if contract.scores:
        metric, alpha = "interval", _interval_alpha(shared, pool.labels, confidence)
    else:
        metric, alpha = "nominal", agreement.nominal_alpha(shared, len(pool.labels), confidence)
    disagreement = agreement.pairwise_disagreement(shared, confidence) or Undefined.NO_SHARED_ITEMS
    weight = agreement.sample_weights(pool, test.sample, pool.human != NO_LABEL)
    rows = np.flatnonzero(weight)
    kappa = agreement.cohen_kappa(evidence.cells.label[pool.cell[rows]], pool.human[rows], weight[rows], confidence)
    return [
        {"measure": "krippendorff_alpha", "metric": metric, **_result(alpha, len(shared.weight))},
        {"measure": "cohen_kappa", "metric": "nominal", **_result(kappa, len(rows))},
        {"measure": "pairwise_disagreement", "metric": "nominal", **_result(disagreement, len(shared.weight))},
    ]


def _interval_alpha(
    shared: agreement.SharedItems, labels: tuple[str, ...], confidence: float
) -> Interval | Undefined | str:
    scores = as_numbers(labels)
    if words := [labels[code] for code in np.unique(shared.label) if not np.isfinite(scores[code])]:
        return f"The contract treats labels as numbers, but the answers include {listed(words, most=5)}."
    return agreement.interval_alpha(shared, scores, confidence)


@when_tested
def calibration_rows(test: RecordedTest, contract: Contract, evidence: Evidence, parameters: Parameters) -> list[Row]:
    """A row for each band's accuracy, then the expected calibration error and the AUROC."""
    found = calibration(evidence.cells, evidence.pool, test.sample, contract.confidence)
    bands = [
        {
            "measure": "accuracy",
            "band": number,
            "lowest_confidence": band.lowest if math.isfinite(band.lowest) else None,
            "highest_confidence": band.highest if math.isfinite(band.highest) else None,
            "frame_share": band.frame_share,
            "stated_probability": band.stated_probability,
            **_result(band.accuracy or Undefined.NO_ANSWERS, band.items_used),
        }
        for number, band in enumerate(found.bands, start=1)
    ]
    no_band = dict.fromkeys(("band", "lowest_confidence", "highest_confidence", "frame_share", "stated_probability"))
    return [
        *bands,
        {"measure": "expected_calibration_error", **no_band, **_result(found.error, found.items_with_confidence)},
        {"measure": "auroc", **no_band, **_result(found.auroc, found.items_used)},
    ]


TABLES: Mapping[str, TableRows] = {"agreement": agreement_rows, "calibration": calibration_rows}


def confusion_rows(cells: Cells, pool: Pool, sample: Sample, confidence: float) -> list[Row]:
    """A row for each pair of a machine label and a reference label in the sample."""
    if not (pairs := confusion(cells, pool, sample, confidence)):
        return []
    columns = {
        "machine_label": [None if code == NO_LABEL else pool.labels[code] for code in pairs.machine],
        "human_label": [pool.labels[code] for code in pairs.human],
        "raw_count": pairs.raw_count.tolist(),
        "weighted_count": pairs.weighted_count.tolist(),
        "lower_bound": pairs.lower.tolist(),
        "upper_bound": pairs.upper.tolist(),
    }
    return as_rows(columns)


def anchoring_row(
    blind_answers: int, blind_agreements: int, non_blind_answers: int, non_blind_agreements: int, confidence: float
) -> Row:
    """How often blind and non-blind answers agree with the machine, and the non-blind rate less the blind one."""
    blind = count_interval(blind_agreements, blind_answers, confidence)
    non_blind = count_interval(non_blind_agreements, non_blind_answers, confidence)
    return {
        "blind_answers": int(blind_answers),
        "blind_agreements": int(blind_agreements),
        "non_blind_answers": int(non_blind_answers),
        "non_blind_agreements": int(non_blind_agreements),
        **_columns(blind, "blind_rate"),
        **_columns(non_blind, "non_blind_rate"),
        **_columns(difference(non_blind, blind) if blind and non_blind else None, "difference"),
    }


def annotator_rows(
    answers: Sequence[tuple[str, str, str | None]], gold: Mapping[str, str], confidence: float
) -> list[Row]:
    """One row for each person in (item_id, annotator_id, label), where a label of None is a skip."""
    rows = []
    for person in check_annotators(answers, gold, confidence):
        findings = [_SHORTFALLS[each.basis].format(each.score, each.rest_score) for each in person.shortfalls]
        rows.append(
            {
                "annotator_id": person.annotator,
                "answers": person.answers,
                "skips": person.skips,
                "shared_items": person.shared_items,
                **_columns(person.agreement, "agreement"),
                "gold_items": person.gold_items,
                **_columns(person.gold_accuracy, "gold_accuracy"),
                "is_flagged": bool(findings),
                "reason": " ".join(findings) or None,
            }
        )
    return rows


def _result(result: Interval | Undefined | str, items: int) -> Row:
    """A measure's interval, or the reason why it has none."""
    if isinstance(result, Interval):
        return {**_columns(result), "labels_used": items, "reason": None}
    return {**_columns(None), "labels_used": items, "reason": result if isinstance(result, str) else _REASONS[result]}


def _columns(interval: Interval | None, name: str | None = None) -> Row:
    """An interval as the three columns of a table, which are NULL where there is none."""
    names = (name, f"{name}_lower_bound", f"{name}_upper_bound") if name else ("estimate", "lower_bound", "upper_bound")
    values = (None,) * 3 if interval is None else map(float, (interval.estimate, interval.lower, interval.upper))
    return dict(zip(names, values, strict=True))
