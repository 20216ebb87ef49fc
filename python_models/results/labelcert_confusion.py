from labelcert.engine.results import published


def model(dbt, session):
    dbt.config(materialized="labelcert_python")
    return published("confusion", dbt.ref("labelcert_int_results"), dbt.ref("labelcert_certificates"))
