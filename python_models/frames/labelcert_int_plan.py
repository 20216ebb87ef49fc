from labelcert.engine.plan import plan_tests


def model(dbt, session):
    dbt.config(materialized="labelcert_table")
    tests = plan_tests(
        session,
        slices=dbt.ref("labelcert_int_slices"),
        live_answers=dbt.ref("labelcert_stg_answers"),
        answer_tallies=dbt.ref("labelcert_int_answer_tallies"),
        vocabulary=dbt.ref("labelcert_int_vocabulary"),
        drift=dbt.ref("labelcert_cache_drift"),
        frame_items=dbt.source("labelcert_last_build", "labelcert_ledger_frame_items"),
        frames=dbt.source("labelcert_last_build", "labelcert_ledger_frames"),
        answers=dbt.source("labelcert_last_build", "labelcert_ledger_answers"),
        looks=dbt.source("labelcert_last_build", "labelcert_ledger_looks"),
        requests=dbt.source("labelcert_last_build", "labelcert_ledger_requests"),
        tiers=dbt.source("labelcert_last_build", "labelcert_ledger_tiers"),
        history=dbt.source("labelcert_last_build", "labelcert_certificate_history"),
    )
    return [row for test in tests for row in test.to_rows()]
