from labelcert.engine.diagnostics import annotator_rows
from labelcert.engine.evidence import Evidence
from labelcert.engine.results import packed
from labelcert.engine.slot import Slot
from labelcert.engine.spellings import Vocabulary
from labelcert.engine.study import Study
from labelcert.engine.tallies import load_frames


def model(dbt, session):
    dbt.config(materialized="labelcert_python")
    plan, answers = dbt.ref("labelcert_int_plan"), dbt.ref("labelcert_int_ranked_answers")
    vocabulary = Vocabulary(session.settings, dbt.ref("labelcert_int_vocabulary"))
    requests = session.ledger("labelcert_ledger_requests")
    study = Study(
        session.settings,
        load_frames(plan, dbt.ref("labelcert_ledger_frames"), dbt.ref("labelcert_cache_cells"), vocabulary),
        Evidence(
            dbt.ref("labelcert_int_pool"),
            answers,
            dbt.ref("labelcert_int_reference_labels"),
            dbt.ref("labelcert_int_probabilities"),
            dbt.ref("labelcert_int_answered_cells"),
            requests,
            vocabulary,
        ),
        dbt.ref("labelcert_int_anchoring"),
        looks=session.ledger("labelcert_ledger_looks"),
        requests=requests,
        tiers=session.ledger("labelcert_ledger_tiers"),
    )
    tables = study.tables([Slot.from_row(row) for row in plan])
    tables["annotators"] = annotator_rows(answers, dbt.ref("labelcert_int_gold"), vocabulary)
    return packed(tables)
