{{ config(materialized='labelcert_ledger') }}
{% do labelcert._check_materializations() %}

-- depends_on: {{ ref('labelcert_ledger_tiers') }}
{{ labelcert._unrecorded(model.name, ref('labelcert_int_decisions')) }}
