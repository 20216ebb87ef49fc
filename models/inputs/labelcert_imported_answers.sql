{#- Filled by `labelcert import` and `labelcert label`. -#}
{{ config(materialized='labelcert_ledger') }}
{% do labelcert._check_materializations() %}

-- depends_on: {{ ref('labelcert_ledger_seals') }}
{{ labelcert._skip_unless([]) }}
{{ labelcert._no_rows(model.name) }}
