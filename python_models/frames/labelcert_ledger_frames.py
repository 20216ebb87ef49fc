from labelcert.engine.freezing import frame_records


def model(dbt, session):
    dbt.config(materialized="labelcert_ledger")
    frames = session.ledger("labelcert_ledger_frames")
    plan, quantiles = dbt.ref("labelcert_int_plan"), dbt.ref("labelcert_int_quantiles")
    return frame_records(plan, quantiles, frames, session.settings.seed)
