from labelcert.engine.cutoffs import plan_cutoffs
from labelcert.engine.spellings import Vocabulary
from labelcert.engine.tallies import load_frames


def model(dbt, session):
    dbt.config(materialized="labelcert_python")
    plan, vocabulary = dbt.ref("labelcert_int_plan"), Vocabulary(session.settings, dbt.ref("labelcert_int_vocabulary"))
    frames = load_frames(plan, dbt.ref("labelcert_ledger_frames"), dbt.ref("labelcert_cache_cells"), vocabulary)
    return plan_cutoffs(plan, frames)
