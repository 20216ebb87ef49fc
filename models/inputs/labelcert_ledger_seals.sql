{#- The first model of every build. It checks the settings and opens the ledgers, which add their own seals. -#}
{{ config(materialized='labelcert_ledger') }}
{% do labelcert._check_materializations() %}

{% if labelcert._is_running() %}
    {% do labelcert._settings() %}
    {% do labelcert._open_ledgers() %}
{% endif %}

{{ labelcert._skip_unless([]) }}
{{ labelcert._no_rows(model.name) }}
