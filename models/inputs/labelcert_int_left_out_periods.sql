{#- Where the annotators who are left out have answered. The frames are read only if the requests do not tell. -#}
{% set answered %}
    select distinct answers.task, requests.period, answers.item_id, answers.annotator_id
    from (
        select task, item_id, annotator_id from {{ labelcert._ledger('labelcert_ledger_answers') }} as frozen
        union all
        select task, item_id, annotator_id from {{ ref('labelcert_stg_answers') }} where is_blind
    ) as answers
    left join {{ labelcert._ledger('labelcert_ledger_requests') }} as requests
        on answers.task = requests.task and answers.item_id = requests.item_id
    where {{ labelcert._is_left_out('answers.annotator_id') }}
{% endset %}

with answered as (
    {{ answered }}
),

placed as (
    select
        task,
        period,
        annotator_id
    from answered
    where period is not null
    {% if labelcert._rows('select 1 as found from (' ~ answered ~ ') as answered where period is null limit 1') %}
        union all
        select
            frames.task,
            frames.period,
            unplaced.annotator_id
        from {{ labelcert._ledger('labelcert_ledger_frame_items') }} as frame_items
        inner join {{ labelcert._ledger('labelcert_ledger_frames') }} as frames
            on frame_items.frame_id = frames.frame_id
        inner join answered as unplaced on frames.task = unplaced.task and frame_items.item_id = unplaced.item_id
        where unplaced.period is null
    {% endif %}
)

select distinct
    task,
    period,
    annotator_id
from placed
