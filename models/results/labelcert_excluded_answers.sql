{{ config(materialized='labelcert_view' if target.type in ('duckdb', 'postgres') else 'view') }}

-- depends_on: {{ ref('labelcert_certificates') }}
with answers as (
    select * from {{ ref('labelcert_stg_answers') }}
),

vocabulary as (
    select * from {{ ref('labelcert_int_vocabulary') }}
),

ranked_answers as (
    select * from {{ ref('labelcert_int_answers') }}
),

plan_rows as (
    select * from {{ ref('labelcert_int_plan') }}
),

frame_items as (
    select * from {{ ref('labelcert_ledger_frame_items') }}
),

requests as (
    select * from {{ ref('labelcert_ledger_requests') }}
),

panels as (
    select
        task,
        count(case when is_holding_answers then 1 end) > 0 as is_holding_answers,
        count(case when not is_external then 1 end) = 0 as is_all_external,
        -- Every answer to an external sample counts towards the tests against people.
        max(case when is_external and reads_single_answers then 1e9 else annotators_per_item end) as annotators_per_item
    from plan_rows
    group by task
),

framed as (
    select
        plan_rows.task,
        frame_items.item_id,
        max(case when plan_rows.is_external then plan_rows.loads_before end) as loads_before
    from frame_items
    inner join plan_rows on frame_items.frame_id = plan_rows.frame_id
    where frame_items.item_id in (select answers.item_id from answers)
    group by plan_rows.task, frame_items.item_id
),

-- An external sample ends at the first load that answers the queue.
queue_loads as (
    select
        ranked_answers.task,
        min(ranked_answers.first_load) as first_load
    from ranked_answers
    inner join requests on ranked_answers.task = requests.task and ranked_answers.item_id = requests.item_id
    inner join framed on ranked_answers.task = framed.task and ranked_answers.item_id = framed.item_id
    where requests.answers_before = 0 and ranked_answers.first_load > framed.loads_before
    group by ranked_answers.task
),

frozen as (
    select
        task,
        item_id,
        annotator_id,
        label_key,
        min(answer_rank) as answer_rank,
        min(first_load) as first_load
    from ranked_answers
    group by task, item_id, annotator_id, label_key
),

judged as (
    select
        answers.task,
        answers.item_id,
        answers.annotator_id,
        nullif(answers.label, '') as label,
        case
            when not answers.is_blind then 'not blind'
            when framed.item_id is null then 'item is in no frame'
            when {{ labelcert._is_left_out('answers.annotator_id') }} then 'annotator is left out'
            when not vocabulary.is_accepted then 'label is unknown'
            when frozen.item_id is null and panels.is_holding_answers then 'loaded with an unknown label'
            when frozen.item_id is null and vocabulary.label_key is not null
                then 'differs from the answer that was first read'
            when frozen.answer_rank > panels.annotators_per_item then 'item already had its answers'
            when panels.is_all_external and frozen.first_load <= framed.loads_before then 'read before these labels'
            when panels.is_all_external and frozen.first_load >= queue_loads.first_load
                then 'loaded with or after answers to the queue'
        end as reason
    from answers
    left join vocabulary on answers.task = vocabulary.task and answers.label = vocabulary.spelling
    left join panels on answers.task = panels.task
    left join framed on answers.task = framed.task and answers.item_id = framed.item_id
    left join queue_loads on answers.task = queue_loads.task
    left join frozen
        on
            answers.task = frozen.task
            and answers.item_id = frozen.item_id
            and answers.annotator_id = frozen.annotator_id
            and vocabulary.label_key = frozen.label_key
)

select distinct
    task,
    item_id,
    annotator_id,
    label,
    reason
from judged
where reason is not null
