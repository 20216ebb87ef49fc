from labelcert.engine.results import from_samples


def model(dbt, session):
    dbt.config(materialized="labelcert_table")
    return from_samples(
        "comparisons",
        session,
        decisions=dbt.ref("labelcert_int_decisions"),
        vocabulary=dbt.ref("labelcert_int_vocabulary"),
        cells=dbt.ref("labelcert_cache_cells"),
        sample=dbt.ref("labelcert_sample"),
    )
