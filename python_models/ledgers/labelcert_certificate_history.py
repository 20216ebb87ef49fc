from labelcert.engine.results import unrecorded


def model(dbt, session):
    dbt.config(materialized="labelcert_ledger")
    results, looks = dbt.ref("labelcert_int_results"), dbt.ref("labelcert_ledger_looks")
    return unrecorded("certificates", results, session.ledger("labelcert_certificate_history"), looks)
