from labelcert.engine.plan import plan


def model(dbt, session):
    dbt.config(materialized="labelcert_python")
    slots = plan(
        session.settings,
        slices=dbt.ref("labelcert_int_slices"),
        answer_tallies=dbt.ref("labelcert_int_answer_tallies"),
        vocabulary=dbt.ref("labelcert_int_vocabulary"),
        left_out_periods=dbt.ref("labelcert_int_left_out_periods"),
        drift=dbt.ref("labelcert_cache_drift"),
        ledger=session.ledger,
        warn=session.warn,
    )
    return [slot.to_row() for slot in slots]
