{% set gold, slices = labelcert._input('labelcert_gold'), ref('labelcert_int_slices') %}

{% if gold %}
    {% set columns = labelcert._columns('labelcert_gold', gold, ['item_id', 'label']) %}
    select
        {{ labelcert._task_of(columns, slices) }} as task,
        {{ labelcert._as_text(columns, 'item_id') }} as item_id,
        {{ labelcert._as_text(columns, 'label') }} as label
    from {{ gold }}
{% else %}
    {{ labelcert._no_rows(model.name) }}
{% endif %}
