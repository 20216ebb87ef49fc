{#- The known labels of the gold items that someone has answered. -#}
{% set gold = labelcert._input('labelcert_gold') %}
{% set slices, answers = ref('labelcert_int_slices'), ref('labelcert_int_ranked_answers') %}

{% if gold %}
    {% set columns = labelcert._columns('labelcert_gold', gold, ['item_id', 'label']) %}
    with gold as (
        select distinct
            {{ labelcert._task_of(columns, slices) }} as task,
            {{ labelcert._as_text(columns, 'item_id') }} as item_id,
            {{ labelcert._as_text(columns, 'label') }} as label
        from {{ gold }}
    )

    select * from gold
    where item_id in (select answers.item_id from {{ answers }} as answers)
{% else %}
    {{ labelcert._no_rows(model.name) }}
{% endif %}
