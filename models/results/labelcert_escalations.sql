{{ config(materialized='view') }}

with rules as (
    select * from {{ ref('labelcert_int_rules') }}
),

frame_items as (
    select * from {{ ref('labelcert_ledger_frame_items') }}
),

predictions as (
    select * from {{ ref('labelcert_stg_predictions') }}
),

left_over as (
    select
        rules.contract_id,
        rules.task,
        rules.period,
        frame_items.item_id,
        rules.tier + 1 as tier,
        rules.next_source as source
    from frame_items
    inner join rules on frame_items.frame_id = rules.frame_id and frame_items.label = rules.spelling
    where
        rules.next_source is not null
        and not {{ labelcert._is_kept('frame_items.confidence', 'rules.tier_threshold') }}
)

select
    left_over.contract_id,
    left_over.task,
    left_over.period,
    left_over.item_id,
    left_over.tier,
    left_over.source,
    count(predictions.item_id) > 0 as is_labelled
from left_over
left join predictions
    on
        left_over.task = predictions.task
        and left_over.period = predictions.period
        and left_over.source = predictions.source
        and left_over.item_id = predictions.item_id
group by left_over.contract_id, left_over.task, left_over.period, left_over.item_id, left_over.tier, left_over.source
