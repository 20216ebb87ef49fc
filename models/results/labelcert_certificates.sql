{#- The one model that is built with no vars set: dbt drops a gate on a disabled model, which lets everything pass. -#}
{% if labelcert._input('labelcert_predictions') %}
    -- depends_on: {{ ref('labelcert_certificate_history') }}
    select {{ labelcert._column_types(model.name) | join(', ') }}
    from {{ ref('labelcert_int_decisions') }}
    where record = 'certificate'
{% else %}
    {{ labelcert._no_rows(model.name) }}
{% endif %}
