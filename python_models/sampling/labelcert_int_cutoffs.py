from labelcert.engine.cutoffs import plan_cutoffs


def model(dbt, session):
    dbt.config(materialized="labelcert_table")
    return plan_cutoffs(
        session,
        plan=dbt.ref("labelcert_int_plan"),
        vocabulary=dbt.ref("labelcert_int_vocabulary"),
        frames=dbt.ref("labelcert_ledger_frames"),
        cells=dbt.ref("labelcert_cache_cells"),
    )
