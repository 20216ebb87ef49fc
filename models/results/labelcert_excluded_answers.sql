{{ config(materialized='view') }}

with answers as (
    select * from {{ ref('labelcert_stg_answers') }}
),

vocabulary as (
    select * from {{ ref('labelcert_int_vocabulary') }}
),

ranked_answers as (
    select * from {{ ref('labelcert_int_ranked_answers') }}
),

plan_rows as (
    select * from {{ ref('labelcert_int_plan') }}
),

frame_items as (
    select * from {{ ref('labelcert_ledger_frame_items') }}
),

panels as (
    select
        task,
        -- Every answer to an external sample counts towards the tests against people.
        max(case when is_external and kind in ('alt_test', 'distributional') then 1e9 else annotators_per_item end)
            as annotators_per_item
    from plan_rows
    group by task
),

framed as (
    select distinct
        plan_rows.task,
        frame_items.item_id
    from frame_items
    inner join plan_rows on frame_items.frame_id = plan_rows.frame_id
    where frame_items.item_id in (select answers.item_id from answers)
),

frozen as (
    select
        task,
        item_id,
        annotator_id,
        label_key,
        min(answer_rank) as answer_rank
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
            when frozen.item_id is null and vocabulary.label_key is not null
                then 'differs from the answer that was first read'
            when frozen.answer_rank > panels.annotators_per_item then 'item already had its answers'
        end as reason
    from answers
    left join vocabulary on answers.task = vocabulary.task and answers.label = vocabulary.spelling
    left join panels on answers.task = panels.task
    left join framed on answers.task = framed.task and answers.item_id = framed.item_id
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
