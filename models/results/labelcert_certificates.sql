{#- The one model that is built with no vars set: dbt drops a gate on a disabled model, which lets everything pass. -#}
{% if labelcert._input('labelcert_predictions') %}
    select * from {{ ref('labelcert_int_certificates') }}
{% else %}
    {{ labelcert._no_rows(model.name) }}
{% endif %}
