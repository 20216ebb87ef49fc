from labelcert.engine.freezing import frame_records


def model(dbt, session):
    dbt.config(materialized="labelcert_ledger")
    return frame_records(
        session,
        plan=dbt.ref("labelcert_int_plan"),
        quantiles=dbt.ref("labelcert_int_quantiles"),
        frames=dbt.source("labelcert_last_build", "labelcert_ledger_frames"),
    )
