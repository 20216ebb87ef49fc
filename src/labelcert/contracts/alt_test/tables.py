"""The rows of labelcert_alt_test and labelcert_alt_test_annotators."""

from typing import TYPE_CHECKING

import numpy as np

from labelcert.contracts.alt_test.evaluation import run_test
from labelcert.contracts.outcome import Evidence, Parameters, RecordedTest, Row
from labelcert.contracts.rows import when_tested

if TYPE_CHECKING:
    from labelcert.contracts.alt_test import AltTest

_UNTESTED = dict.fromkeys(
    ("model_win_rate", "annotator_win_rate", "p_value", "is_beaten", "exact_p_value", "is_confirmed")
)


@when_tested
def summary_rows(test: RecordedTest, contract: "AltTest", evidence: Evidence, parameters: Parameters) -> list[Row]:
    sample, panel, result = run_test(contract, evidence, parameters)
    return [
        {
            "winning_rate": float(result.beaten.mean()) if result else None,
            "advantage_probability": float(result.contests.model_win_rate.mean()) if result else None,
            "confirmed_winning_rate": float(result.confirmed.mean()) if result else None,
            "annotators_tested": int(panel.is_tested.sum()),
            "shared_items": int(np.sum(sample.answers_per_row > 1)),
            "margin": float(contract.margin),
            "scoring": contract.scoring,
            "fdr": float(contract.fdr_at(parameters.level)),
        }
    ]


@when_tested
def annotator_rows(test: RecordedTest, contract: "AltTest", evidence: Evidence, parameters: Parameters) -> list[Row]:
    _, panel, result = run_test(contract, evidence, parameters)
    rows = [
        {"annotator_id": name, "shared_items": int(count), "is_tested": False, **_UNTESTED}
        for name, count in zip(panel.names, panel.items, strict=True)
    ]
    if result:
        win_rate, lead = result.contests.model_win_rate, result.contests.lead
        for index, person in enumerate(np.flatnonzero(panel.is_tested)):
            rows[person].update(
                is_tested=True,
                model_win_rate=float(win_rate[index]),
                annotator_win_rate=float(win_rate[index] + lead[index]),
                p_value=float(result.p_value[index]),
                is_beaten=bool(result.beaten[index]),
                exact_p_value=float(result.exact_p_value[index]),
                is_confirmed=bool(result.confirmed[index]),
            )
    return rows
