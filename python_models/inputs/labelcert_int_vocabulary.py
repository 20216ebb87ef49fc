from labelcert.engine.inputs import vocabulary


def model(dbt, session):
    dbt.config(materialized="labelcert_python")
    return vocabulary(dbt.ref("labelcert_int_slices"), dbt.ref("labelcert_int_answer_tallies"))
