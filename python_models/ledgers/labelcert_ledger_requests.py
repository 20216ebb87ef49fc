from labelcert.engine.results import unrecorded


def model(dbt, session):
    dbt.config(materialized="labelcert_ledger")
    results, looks = dbt.ref("labelcert_int_results"), dbt.ref("labelcert_ledger_looks")
    return unrecorded("requests", results, session.ledger("labelcert_ledger_requests"), looks)
