{{ config(materialized='labelcert_view' if target.type in ('duckdb', 'postgres') else 'view') }}

with rules as (
    select * from {{ ref('labelcert_int_rules') }}
),

frames as (
    select * from {{ ref('labelcert_ledger_frames') }}
),

closed_tiers as (
    select distinct
        rules.contract_id,
        rules.task,
        rules.period,
        rules.test_key,
        rules.tier + 1 as tier,
        rules.next_source as source,
        frames.frame_id is not null as is_frozen
    from rules
    left join frames on rules.test_key = frames.parent_key and rules.next_source = frames.source
    where rules.next_source is not null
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
    closed_tiers.is_frozen or count(predictions.item_id) > 0 as is_labelled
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
    closed_tiers.source,
    closed_tiers.is_frozen
