from labelcert.engine.results import unrecorded_looks


def model(dbt, session):
    dbt.config(materialized="labelcert_ledger")
    return unrecorded_looks(dbt.ref("labelcert_int_results"), session.ledger("labelcert_ledger_looks"))
