from labelcert.engine.results import anchoring_rows


def model(dbt, session):
    dbt.config(materialized="labelcert_table")
    dbt.ref("labelcert_certificates")  # results follow their certificates
    return anchoring_rows(
        decisions=dbt.ref("labelcert_int_decisions"),
        answered_cells=dbt.ref("labelcert_int_answered_cells"),
    )
