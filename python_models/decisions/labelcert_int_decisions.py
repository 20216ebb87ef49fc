from labelcert.engine.decide import decide
from labelcert.engine.design import decision_rows
from labelcert.engine.input_reader import InputReader


def model(dbt, session):
    dbt.config(materialized="labelcert_table")
    reader = InputReader(
        session,
        plan=dbt.ref("labelcert_int_plan"),
        vocabulary=dbt.ref("labelcert_int_vocabulary"),
        frames=dbt.ref("labelcert_ledger_frames"),
        cells=dbt.ref("labelcert_cache_cells"),
        pool=dbt.ref("labelcert_cache_pool"),
        answers=dbt.ref("labelcert_int_answers"),
        human_labels=dbt.ref("labelcert_int_human_labels"),
        answered_cells=dbt.ref("labelcert_int_answered_cells"),
        requests=dbt.source("labelcert_last_build", "labelcert_ledger_requests"),
        probabilities=dbt.ref("labelcert_stg_probabilities"),
    )
    decisions = decide(
        session,
        reader,
        looks=dbt.source("labelcert_last_build", "labelcert_ledger_looks"),
        tiers=dbt.source("labelcert_last_build", "labelcert_ledger_tiers"),
        history=dbt.source("labelcert_last_build", "labelcert_certificate_history"),
    )
    return decision_rows(decisions)
