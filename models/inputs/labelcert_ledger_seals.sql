{#- The first model of every build. It checks the settings and the ledgers, which add their own seals. -#}
{{ config(materialized='labelcert_ledger') }}

{% if labelcert._is_running() %}
    {% do labelcert._settings() %}
    {% do labelcert._check_materializations() %}
    {% do labelcert._python().hold_lock(this.schema) %}
    {% do labelcert._check_seals(labelcert._ledger_names()) %}
{% endif %}

{{ labelcert._nothing_to_add() }}
