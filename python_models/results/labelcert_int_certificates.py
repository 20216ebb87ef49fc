from labelcert.engine.results import recorded_certificates


def model(dbt, session):
    dbt.config(materialized="labelcert_python")
    return recorded_certificates(
        dbt.ref("labelcert_int_results"),
        requests=dbt.ref("labelcert_ledger_requests"),
        tiers=dbt.ref("labelcert_ledger_tiers"),
        history=dbt.ref("labelcert_certificate_history"),
    )
