"""The demo gives the same queues and results on every warehouse."""

import pytest
from harness.demo import Demo


def test_the_demo_is_the_same_as_on_duckdb(request, tmp_path_factory):
    warehouse = request.config.option.warehouse
    if warehouse == "duckdb":
        pytest.skip("give --warehouse postgres")
    one, other = (Demo(tmp_path_factory.mktemp("demo"), name) for name in ("duckdb", warehouse))
    assert other.queues(3) == one.queues(3)
    for table in ("certificates", "prevalence", "changes", "thresholds", "confusion", "labels", "escalations"):
        assert other.table(table) == one.table(table) != [], table
    other.warehouse.close()
