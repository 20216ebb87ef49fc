from labelcert.engine.spellings import vocabulary_rows


def model(dbt, session):
    dbt.config(materialized="labelcert_python")
    return vocabulary_rows(
        session.settings,
        slices=dbt.ref("labelcert_int_slices"),
        answer_tallies=dbt.ref("labelcert_int_answer_tallies"),
        accepted_labels=dbt.ref("labelcert_int_accepted_labels"),
    )
