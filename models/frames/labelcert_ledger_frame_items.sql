{#- The first ledger that a build writes, so the last checks on the inputs stand here. -#}
{{ config(materialized='labelcert_ledger', cluster_by='frame_id' if target.type == 'bigquery' else none) }}
{% do labelcert._check_materializations() %}
{% set predictions, items = ref('labelcert_stg_predictions'), labelcert._input('labelcert_items') %}
{% set slices, vocabulary = ref('labelcert_int_slices'), ref('labelcert_int_vocabulary') %}
{% set answers, tiers = ref('labelcert_int_answers'), labelcert._last_build('labelcert_ledger_tiers') %}
{% set frozen_parts = labelcert._last_build('labelcert_ledger_frames') %}
{% do labelcert._queue_columns(items) %}
{% do labelcert._refuse_any(
    "select 'two answers' as problem, answers.* from " ~ answers ~ ' as answers where other_label_key is not null limit 1'
) %}
{% set frames = labelcert._frames_to_copy(ref('labelcert_int_plan')) %}
{% do labelcert._check_random_numbers() if frames %}
{% do labelcert._apply_planner_settings() if frames %}
{% set first_tiers = frames | rejectattr('parent_key') | groupby('attributes', case_sensitive=true) %}

{{ labelcert._skip_unless(frames) }}
with new_items as (  -- noqa: ST03
    {% for attributes, alike in first_tiers or [('{}', [])] %}
        {{ 'union all' if not loop.first }}
        {% set rows = labelcert._distinct_predictions_of(alike, predictions, vocabulary) %}
        {% set rows = labelcert._not_yet_frozen(rows, alike, frozen_parts) %}
        {% set rows = labelcert._with_attributes(rows, fromjson(attributes), items, slices, alike) %}
        {{ labelcert._with_votes(rows, fromjson(attributes), alike, predictions, vocabulary) }}
    {% endfor %}
    {% for frame in frames | selectattr('parent_key') %}
        union all
        {% set rows = labelcert._distinct_predictions_of([frame], predictions, vocabulary) %}
        {% set rows = labelcert._escalated(rows, frame.parent_key, tiers) %}
        {{ labelcert._with_votes(rows, fromjson(frame.attributes), [frame], predictions, vocabulary) }}
    {% endfor %}
),

marked_items as (
    {{ labelcert._with_earlier_answers('new_items', frames, answers, ref('labelcert_stg_answers'), vocabulary) }}
)

select
    frame_id,
    item_id,
    label,
    confidence,
    {{ labelcert._random_number('salt', 'item_id') }} as random_number,
    segment,
    weight,
    earlier_answers,
    votes
from marked_items
