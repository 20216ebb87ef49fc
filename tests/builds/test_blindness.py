"""The queue tells nothing of the machine's answer."""

import numpy as np
import sqlglot
from harness import synthetic
from harness.synthetic import RATES
from scipy import stats
from sqlglot import exp
from sqlglot.lineage import lineage

REQUEST_COLUMNS = {"task", "period", "item_id", "batch_number", "answers_needed", "answered_by"}


def test_the_queue_shows_only_requests_and_listed_columns_in_a_shuffled_order(project):
    data = synthetic.labelled(6000)
    items = [
        {"item_id": item, "body": f"<b>{item}</b>", "hidden": str(label)}
        for item, label in zip(data.item_id, data.machine, strict=True)
    ]
    project.load("predictions", synthetic.predictions(data)).load("items", items + items[:3000])
    project.set(contracts=[RATES], budget=900, queue_size=900, queue_columns=["Body"])
    built = project.dbt("build")
    queue = sorted(project.table("queue"), key=lambda row: row["position"])
    assert list(queue[0]) == ["task", "item_id", "position", "body", "period", "answers_needed", "answered_by"]
    assert len(queue) == 900 and all(row["body"] == f"<b>{row['item_id']}</b>" for row in queue)

    index = [int(row["item_id"][1:]) for row in queue]
    order = {row["item_id"]: row["random_number"] for row in project.table("cache_pool")}
    for secret in (data.confidence[index], data.machine[index] == "pos", [order[row["item_id"]] for row in queue]):
        assert stats.spearmanr(np.arange(900), secret).pvalue > 0.001

    (sql,) = [result.node.compiled_code for result in built.result if result.node.name == "labelcert_queue"]
    dialect = project.warehouse.name
    tables = {table.name for table in sqlglot.parse_one(sql, dialect).find_all(exp.Table) if table.db}
    assert tables == {"labelcert_int_decisions", "items"}
    schema = {
        "labelcert_int_decisions": dict.fromkeys(project.table("int_decisions")[0], "text"),
        "items": dict.fromkeys(items[0], "text"),
    }
    query = sqlglot.parse_one(sql, dialect)
    for table in query.find_all(exp.Table):
        if table.db:
            table.set("catalog", None)
            table.set("db", None)
            table.set("this", exp.to_identifier(f"raw_{table.name}"))
    schema = {f"raw_{name}": columns for name, columns in schema.items()}
    origins = {
        node.name.split(".")[-1].strip('"`')
        for column in queue[0]
        for node in lineage(column, query.copy(), schema, dialect=dialect).walk()
        if isinstance(node.expression, exp.Table)
    }
    assert origins == REQUEST_COLUMNS | {"body"}
