from labelcert.engine.input_reader import InputReader
from labelcert.engine.results import from_pools


def model(dbt, session):
    dbt.config(materialized="labelcert_table")
    dbt.ref("labelcert_certificates")  # results follow their certificates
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
        requests=dbt.ref("labelcert_ledger_requests"),
    )
    return from_pools("thresholds", reader, dbt.ref("labelcert_int_decisions"))
