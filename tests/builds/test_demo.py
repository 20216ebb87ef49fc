"""The demo's stories."""

import re

import pytest
from harness.demo import Demo
from harness.project import PACKAGE


@pytest.mark.slow
def test_each_story_ends_as_it_is_told(tmp_path):
    demo = Demo(tmp_path)
    failing = []
    demo.queues(after_first_build=lambda: failing.extend(demo.failing_tests()))
    assert failing == ["labelcert_demo_kept_labels_meet_their_target"], "no label is kept yet"
    assert demo.failing_tests() == {}
    statuses = {row["contract_id"]: row["status"] for row in demo.table("certificates", is_latest=True)}
    assert {name: status for name, status in statuses.items() if status != "met"} == {
        "judge_accuracy": "infeasible",
        "toxic_accuracy": "violated",
    }
    quoted = " ".join(re.findall(r"^> (.*)", (PACKAGE / "README.md").read_text(), re.MULTILINE))
    assert demo.certificate("review_accuracy")["statement"] == quoted
    assert "separates nothing" in demo.certificate("judge_accuracy")["reason"]
    (success,) = demo.table("prevalence", label="success")
    assert success["machine_rate"] == pytest.approx(0.76, abs=0.01)
    assert success["lower_bound"] < 0.6 < success["upper_bound"] < 0.7
    assert demo.certificate("ticket_cascade")["coverage"] > 0.9
    changes = demo.table("changes", contract_id="toxic_posts", segment="all", label="toxic", is_clear=True)
    assert {"2026-03-02", "2026-03-23"} <= {row["period"] for row in changes}
    assert len(demo.table("certificates", contract_id="toxic_accuracy", status="met")) == 11
    assert not [warning for warning in demo.warnings if "eprecat" in warning]

    queries = re.findall(r"```sql\n(.*?)```", (PACKAGE / "docs" / "dashboards.md").read_text(), re.DOTALL)
    assert [len(demo.warehouse.rows(query)) for query in queries[:3]] == [12, 4, 10]
    assert len(demo.warehouse.rows(queries[3])) > 12
