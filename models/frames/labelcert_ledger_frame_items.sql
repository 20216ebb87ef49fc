{#- The first ledger that a build writes, so the last checks on the inputs stand here. -#}
{{ config(materialized='labelcert_ledger') }}
{% do labelcert._check_materializations() %}
{% set predictions, items = ref('labelcert_stg_predictions'), labelcert._input('labelcert_items') %}
{% set vocabulary, answers = ref('labelcert_int_vocabulary'), ref('labelcert_stg_answers') %}
{% set new_answers = ref('labelcert_int_new_answers') %}
{% do labelcert._queue_columns(items) %}
{% do labelcert._check_new_answers(new_answers) %}
{% set frames = labelcert._frames_to_copy(ref('labelcert_int_plan')) %}

{% if not frames %}
    {{ labelcert._nothing_to_add() }}
{% else %}
    with new_items as (  -- noqa: ST03
        {% for attributes, alike in frames | rejectattr('parent_key') | groupby('attributes', case_sensitive=true) %}
            {{ 'union all' if not loop.first }}
            {{ labelcert._with_attributes(
                labelcert._distinct_predictions_of(alike, predictions, vocabulary), fromjson(attributes), items
            ) }}
        {% endfor %}
        {% for frame in frames | selectattr('parent_key') %}
            {{ 'union all' if not loop.first or loop.length < frames | length }}
            {% set rows = labelcert._distinct_predictions_of([frame], predictions, vocabulary) %}
            {{ labelcert._with_attributes(labelcert._escalated(rows, frame.parent_key), {}, items) }}
        {% endfor %}
    ),

    marked_items as (
        {{ labelcert._with_earlier_answers('new_items', frames, answers, new_answers, vocabulary) }}
    )

    select
        frame_id,
        item_id,
        label,
        confidence,
        {{ labelcert._random_number('salt', 'item_id') }} as random_number,
        segment,
        weight,
        earlier_answers
    from marked_items
{% endif %}
