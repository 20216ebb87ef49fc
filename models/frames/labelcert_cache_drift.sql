{#- How the predictions differ from each frame whose fingerprint they no longer match, and how versions overlap. -#}
{{ config(materialized='labelcert_cache') }}
{% set predictions = ref('labelcert_stg_predictions') %}
{% set parts = labelcert._rows(labelcert._uncompared(
    ref('labelcert_int_slices'), labelcert._last_build('labelcert_ledger_frames'), labelcert._ledger(model.name)
)) %}
{% set frozen_parts = parts | selectattr('part_count') | list %}
{% set frames = frozen_parts | rejectattr('first_part') | list %}
{% set periods = parts | rejectattr('part_count') | list %}

{{ labelcert._skip_unless(parts) }}
with parts as (
    {{ labelcert._values(parts, {
        'frame_id': 'bigint', 'first_part': 'bigint', 'task': 'string', 'period': 'string', 'source': 'string',
        'content_key': 'string', 'part_count': 'bigint', 'fingerprint': 'bigint', 'other_fingerprint': 'bigint',
    }) }}
),

live as (
    {{ labelcert._distinct_predictions_of(frames, predictions, ref('labelcert_int_vocabulary')) }}
),

frozen as (
    select
        coalesce(parts.first_part, parts.frame_id) as frame_id,
        frame_items.item_id,
        frame_items.label,
        frame_items.confidence
    from {{ labelcert._last_build('labelcert_ledger_frame_items') }} as frame_items
    inner join parts on frame_items.frame_id = parts.frame_id
    where {{ labelcert._is_one_of(frozen_parts, 'frame_items.frame_id') }}
),

-- The items of the periods that have several versions.
of_any_version as (
    select
        parts.frame_id,
        predictions.item_id,
        min(predictions.model_version) <> max(predictions.model_version)
        or min(predictions.prompt_version) <> max(predictions.prompt_version) as has_two_versions
    from {{ predictions }} as predictions
    inner join parts
        on predictions.task = parts.task and predictions.period = parts.period and predictions.source = parts.source
    where {{ labelcert._is_one_of(periods + frames | selectattr('other_fingerprint') | list, 'parts.frame_id') }}
    group by parts.frame_id, predictions.item_id
),

compared as (
    select
        coalesce(frozen.frame_id, live.frame_id) as frame_id,
        frozen.item_id as frozen_item,
        live.item_id as live_item,
        case
            when frozen.label <> live.label then frozen.item_id
            when live.item_id is null then null
            when (frozen.confidence is null) <> (live.confidence is null) then frozen.item_id
            -- Any smaller difference is rounding, as in a cast to float32.
            when abs(frozen.confidence - live.confidence) > 1e-6 * (abs(frozen.confidence) + 1e-31)
                then frozen.item_id
        end as changed_item
    from frozen
    full outer join live on frozen.frame_id = live.frame_id and frozen.item_id = live.item_id
),

counted as (
    select
        compared.frame_id,
        count(compared.changed_item) as items_changed,
        count(case when compared.live_item is null then of_any_version.item_id end) as items_relabelled,
        count(*) - count(compared.frozen_item) as items_outside,
        count(*) - count(compared.live_item) as items_removed,
        min(compared.changed_item) as changed_item
    from compared
    left join of_any_version
        on compared.frame_id = of_any_version.frame_id and compared.frozen_item = of_any_version.item_id
    group by compared.frame_id

    union all

    select
        frame_id,
        0 as items_changed,
        count(case when has_two_versions then 1 end) as items_relabelled,
        0 as items_outside,
        0 as items_removed,
        min(case when has_two_versions then item_id end) as changed_item
    from of_any_version
    where {{ labelcert._is_one_of(periods) }}
    group by frame_id
)

select
    parts.content_key,
    parts.part_count,
    parts.fingerprint,
    parts.other_fingerprint,
    counted.items_changed,
    counted.items_relabelled,
    counted.items_outside,
    counted.items_removed,
    counted.changed_item
from counted
inner join parts on counted.frame_id = parts.frame_id
