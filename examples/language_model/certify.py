"""Build, answer the queue from the published ratings, and repeat until it is empty. Then compare with all ratings."""

import duckdb
from dbt.cli.main import dbtRunner


def dbt(command):
    if not dbtRunner().invoke([command, "--quiet"]).success:
        raise SystemExit(f"dbt {command} failed")


def query(sql):
    with duckdb.connect("reviews.duckdb") as warehouse:
        return warehouse.execute(sql).fetchall()


def main():
    query("create table if not exists answers (item_id text, annotator_id text, label text, is_blind boolean)")
    dbt("deps")
    dbt("build")
    while query("select 1 from labelcert_queue"):
        query(
            "insert into answers select item_id, 'ratings', label, true "
            "from labelcert_queue join ratings using (item_id)"
        )
        dbt("build")

    for name, status, text in query(
        "select contract_id, status, coalesce(statement, reason) from labelcert_certificates order by 1"
    ):
        print(f"{name} ({status}): {text}")
    print("\nAgainst the ratings of all the sentences, which labelcert did not see:")
    for decision, size, error in query(
        "select decision, count(*), avg(cast(machine_label is distinct from ratings.label as int)) "
        "from labelcert_labels join ratings using (item_id) group by 1 order by 1"
    ):
        print(f"  decision {decision}: {size:,} sentences, of which the model has {error:.1%} wrong")
    for segment, machine, low, high, actual in query(
        "select segment, machine_rate, lower_bound, upper_bound, avg(cast(ratings.label = 'positive' as int)) "
        "from labelcert_prevalence as rates, ratings join quotes using (item_id) "
        "where rates.label = 'positive' and segment in ('all', 'system=' || system) group by all order by 1"
    ):
        found = f"{machine:.1%} by the model, {low:.1%} to {high:.1%} by labelcert"
        print(f"  positive, {segment}: {found}, {actual:.1%} by the ratings")
    for source, prompt, agreement in query(
        "select source, prompt_version, avg(cast(predictions.label is not distinct from ratings.label as int)) "
        "from predictions join ratings using (item_id) group by all "
        "having count(*) = (select count(*) from ratings) order by all"
    ):
        print(f"  {source}, prompt {prompt}: {agreement:.1%} right")


if __name__ == "__main__":
    main()
