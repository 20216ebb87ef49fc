{{ config(materialized='view') }}

with closed_tiers as (
    select distinct
        contract_id,
        task,
        period,
        test_key,
        tier + 1 as tier,
        next_source as source
    from {{ ref('labelcert_int_rules') }}
    where next_source is not null
),

frozen_items as (  -- noqa: ST03
    select * from {{ ref('labelcert_ledger_frame_items') }}
),

frozen_thresholds as (  -- noqa: ST03
    select * from {{ ref('labelcert_ledger_tiers') }}
),

left_over as (
    {{ labelcert._left_over('frozen_items', 'frozen_thresholds') }}
),

predictions as (
    select * from {{ ref('labelcert_stg_predictions') }}
)

select
    closed_tiers.contract_id,
    closed_tiers.task,
    closed_tiers.period,
    left_over.item_id,
    closed_tiers.tier,
    closed_tiers.source,
    count(predictions.item_id) > 0 as is_labelled
from left_over
inner join closed_tiers on left_over.test_key = closed_tiers.test_key
left join predictions
    on
        closed_tiers.task = predictions.task
        and closed_tiers.period = predictions.period
        and closed_tiers.source = predictions.source
        and left_over.item_id = predictions.item_id
group by
    closed_tiers.contract_id,
    closed_tiers.task,
    closed_tiers.period,
    left_over.item_id,
    closed_tiers.tier,
    closed_tiers.source
