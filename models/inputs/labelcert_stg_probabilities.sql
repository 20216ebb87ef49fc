{% set probabilities = labelcert._input('labelcert_probabilities') %}
{% set slices = ref('labelcert_int_slices') %}

{% if probabilities %}
    {% set columns = labelcert._columns(
        'labelcert_probabilities', probabilities, ['item_id', 'source', 'label', 'probability'],
        {'probability': 'double'}
    ) %}
    select distinct
        {{ labelcert._task_of(columns, slices) }} as task,
        {{ labelcert._as_text(columns, 'source') }} as source,
        {{ labelcert._as_text(columns, 'item_id') }} as item_id,
        {{ labelcert._as_text(columns, 'label') }} as label,
        {{ labelcert._as_number(columns, 'probability') }} as probability
    from {{ probabilities }}
{% else %}
    {{ labelcert._skip_unless([]) }}
    {{ labelcert._no_rows(model.name) }}
{% endif %}
