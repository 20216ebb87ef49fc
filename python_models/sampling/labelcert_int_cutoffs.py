from labelcert.engine.cutoffs import plan_cutoffs
from labelcert.engine.tallies import load_frames, shown_labels


def model(dbt, session):
    dbt.config(materialized="labelcert_python")
    plan, shown = dbt.ref("labelcert_int_plan"), shown_labels(dbt.ref("labelcert_int_vocabulary"))
    frames = load_frames(plan, dbt.ref("labelcert_ledger_frames"), dbt.ref("labelcert_cache_cells"), shown)
    return plan_cutoffs(plan, frames)
