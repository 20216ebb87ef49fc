"""The demo's stories."""

import re

import pytest
from harness.demo import Demo
from harness.project import PACKAGE

pytestmark = pytest.mark.slow


def test_the_first_build_passes_its_tests_and_keeps_no_label(tmp_path):
    demo = Demo(tmp_path)
    assert demo.queues(builds=1)[0] and not [warning for warning in demo.warnings if "eprecat" in warning]
    assert list(demo.failing_tests()) == ["labelcert_demo_kept_labels_meet_their_target"]


def test_each_story_ends_as_it_is_told(tmp_path):
    demo = Demo(tmp_path)
    demo.queues()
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
    late = demo.certificate("toxic_posts", period="2026-01-12")
    assert (late["status"], late["items_in_frame"]) == ("met", 1200) and demo.table("sample", answer_state="missing")
    assert demo.certificate("toxic_month", is_latest=True)["items_in_window"] == 4800
    assert demo.certificate("daily_tickets", is_latest=True)["first_period"] == "4"

    queries = re.findall(r"```sql\n(.*?)```", (PACKAGE / "docs" / "dashboards.md").read_text(), re.DOTALL)
    assert [len(demo.warehouse.rows(query)) for query in queries[:3]] == [12, 4, 12]
    assert len(demo.warehouse.rows(queries[3])) > 12
