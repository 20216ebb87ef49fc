"""The generic tests and `status`, where answers come back late."""

import numpy as np
import pytest
import yaml
from cli.support import run
from harness import synthetic
from harness.project import errors_of
from harness.synthetic import ACCURACY, RATES

pytestmark = [pytest.mark.slow, pytest.mark.postgres]

WEEKS = {n: synthetic.labelled(600, lambda _: 0.01, seed=n, prefix=f"w{n}-") for n in (9, 10, 11)}
TRUE_RATE = float(np.mean(WEEKS[9].truth == "pos"))
CERTIFIED, RATE = {"contract": "accuracy"}, {"contract": "rates", "label": "POS", "max_age": 2}


def passing(project, **gates):
    """Build with these tests on one model. Those with a label are `rate_within`."""
    tests = [
        {
            f"labelcert.{'rate_within' if 'label' in arguments else 'is_certified'}": {
                "name": name,
                "arguments": arguments,
            }
        }
        for name, arguments in gates.items()
    ]
    project.models["gates.yml"] = yaml.safe_dump({"models": [{"name": "report", "data_tests": tests}]})
    result = project.dbt("build", parse=True)
    assert result.result and not [each for each in result.result if each.status == "error"], errors_of(result)
    return {each.node.name for each in result.result if each.status == "pass"}


def test_the_gates_look_past_periods_that_wait_and_no_further(project):
    rows = [row for n, data in WEEKS.items() for row in synthetic.predictions(data, period=n)]
    project.load("predictions", rows).set(contracts=[ACCURACY, RATES], periods_complete=True, queue_size=400).build()
    project.answer(project.table("queue", period="9"), synthetic.truth_of(WEEKS[9]))
    project.models["report.sql"] = "select * from {{ ref('labelcert_prevalence') }}"
    gates = {
        "latest": CERTIFIED,
        "too_old": CERTIFIED | {"max_age": 1},
        "two_behind": CERTIFIED | {"max_age": 2},
        "inside": RATE | {"min": 0.5, "max": 0.7},
        "overlapping": RATE | {"max": TRUE_RATE - 0.005},
        "above": RATE | {"max": 0.4},
        "below": RATE | {"min": 0.8},
        "unanswered": RATE | {"max": 1, "max_age": 0},
        "no_such_label": RATE | {"max": 1, "label": "it's"},
    }
    assert passing(project, **gates) == {"two_behind", "inside", "overlapping"} and not project.warnings
    assert {row["period"]: row["age"] for row in project.table("certificates")} == {"9": 2, "10": 1, "11": 0}
    for max_age, code, period in ((1, 3, "11"), (2, 0, "9")):
        shown = run(project, "status", "--max-age", max_age, "--json", code=code)["contracts"]
        assert [row["period"] for row in shown] == [period] * 2

    project.load("predictions", [row | {"confidence": 0.1} if row["item_id"] == "w10-0" else row for row in rows])
    assert passing(project, **gates) == set(), "week 10 is stale"
    shown = run(project, "certificate", "--max-age", 2, "--json", code=4)["certificates"]
    assert [(row["period"], row["status"]) for row in shown] == [("10", "stale")] * 2


def test_a_rate_gate_fails_without_the_vars_and_names_bad_arguments(project):
    project.models["report.sql"] = "select 1 as one"
    assert passing(project, unset=RATE | {"max": 1}) == set()
    for arguments, message in (
        ({"min": 2, "max": 1}, "a range such as"),
        ({"max": 1, "max_age": "1 week"}, "max_age is"),
    ):
        with pytest.raises(AssertionError, match=message):
            passing(project, bad=RATE | arguments)
