{#- How the predictions differ from each frame whose fingerprint they no longer match. -#}
{{ config(materialized='labelcert_cache') }}

{% set uncompared %}
    select frames.*, live.fingerprint as live_fingerprint
    from {{ labelcert._last_build('labelcert_ledger_frames') }} as frames
    inner join (
        select task, period, source, model_version, prompt_version, cast(sum(fingerprint) as bigint) as fingerprint
        from {{ ref('labelcert_int_slices') }}
        group by task, period, source, model_version, prompt_version
    ) as live using (task, period, source, model_version, prompt_version)
    left join {{ labelcert._ledger(model.name) }} as compared
        on frames.content_key = compared.content_key and live.fingerprint = compared.fingerprint
    where live.fingerprint <> frames.fingerprint and compared.content_key is null
{% endset %}
{% set frames = labelcert._rows(uncompared) %}

{{ labelcert._skip_unless(frames) }}
with live as (
    {{ labelcert._distinct_predictions_of(frames, ref('labelcert_stg_predictions'), ref('labelcert_int_vocabulary')) }}
),

frozen as (
    select * from {{ labelcert._last_build('labelcert_ledger_frame_items') }} as frame_items
    where {{ labelcert._is_one_of(frames) }}
),

compared as (
    select
        coalesce(frozen.frame_id, live.frame_id) as frame_id,
        frozen.item_id as frozen_item,
        live.item_id as live_item,
        case
            when frozen.label <> live.label then frozen.item_id
            when live.item_id is not null and frozen.confidence is distinct from live.confidence then frozen.item_id
        end as changed_item
    from frozen
    full outer join live on frozen.frame_id = live.frame_id and frozen.item_id = live.item_id
),

counted as (
    select
        frame_id,
        count(changed_item) as items_changed,
        count(*) - count(frozen_item) as items_outside,
        count(*) - count(live_item) as items_removed,
        min(changed_item) as changed_item
    from compared
    group by frame_id
),

frames as (
    {{ labelcert._values(frames, {'frame_id': 'bigint', 'content_key': 'string', 'live_fingerprint': 'bigint'}) }}
)

select
    frames.content_key,
    frames.live_fingerprint as fingerprint,
    counted.items_changed,
    counted.items_outside,
    counted.items_removed,
    counted.changed_item
from counted
inner join frames on counted.frame_id = frames.frame_id
