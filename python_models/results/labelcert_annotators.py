from labelcert.engine.results import annotator_rows


def model(dbt, session):
    dbt.config(materialized="labelcert_table")
    dbt.ref("labelcert_certificates")  # results follow their certificates
    return annotator_rows(session, answers=dbt.ref("labelcert_int_answers"))
