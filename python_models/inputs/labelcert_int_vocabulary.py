from labelcert.engine.spellings import spellings


def model(dbt, session):
    dbt.config(materialized="labelcert_table")
    return spellings(
        session,
        slices=dbt.ref("labelcert_int_slices"),
        answer_tallies=dbt.ref("labelcert_int_answer_tallies"),
        accepted=[
            dbt.ref("labelcert_imported_answers"),
            dbt.ref("labelcert_stg_probabilities"),
            dbt.source("labelcert_last_build", "labelcert_ledger_answers"),
        ],
    )
