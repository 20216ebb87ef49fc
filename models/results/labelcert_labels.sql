{{ config(materialized='view') }}
{% set frame_items = ref('labelcert_ledger_frame_items') %}

with plan_rows as (
    select * from {{ ref('labelcert_int_plan') }}
),

contracts as (
    select * from plan_rows
    where keeps_labels and tier = 1
),

rules as (
    select * from {{ ref('labelcert_int_rules') }}
),

human_labels as (
    select * from {{ ref('labelcert_int_human_labels') }}
),

predictions as (
    select * from {{ ref('labelcert_stg_predictions') }}
),

first_tier_items as (
    select * from {{ frame_items }}
),

later_tier_items as (
    select * from {{ frame_items }}
),

frozen_items as (
    select * from {{ frame_items }}
),

kept_by_later_tiers as (
    select
        rules.contract_id,
        rules.period,
        later_tier_items.item_id,
        rules.source,
        rules.label,
        later_tier_items.confidence
    from later_tier_items
    inner join rules on later_tier_items.frame_id = rules.frame_id and later_tier_items.label = rules.spelling
    where
        rules.tier > 1
        and later_tier_items.earlier_answers is null
        and {{ labelcert._is_kept('later_tier_items.confidence') }}
),

inside as (
    select
        rules.contract_id,
        rules.period,
        first_tier_items.item_id,
        coalesce(later.source, rules.source) as source,
        coalesce(later.label, rules.label) as machine_label,
        case when later.item_id is null then first_tier_items.confidence else later.confidence end as confidence,
        case
            when later.item_id is not null then 'machine'
            -- No test covers an item that had an answer before it was frozen.
            when first_tier_items.earlier_answers is not null then 'review'
            when {{ labelcert._is_kept('first_tier_items.confidence') }} then 'machine'
            else 'review'
        end as decision
    from first_tier_items
    inner join rules on first_tier_items.frame_id = rules.frame_id and first_tier_items.label = rules.spelling
    left join kept_by_later_tiers as later
        on
            rules.contract_id = later.contract_id
            and rules.period = later.period
            and first_tier_items.item_id = later.item_id
    where rules.tier = 1
),

unfrozen as (
    select
        contracts.contract_id,
        contracts.period,
        predictions.item_id,
        contracts.source,
        contracts.model_version,
        contracts.prompt_version,
        min(predictions.label) as spelling,
        min(predictions.confidence) as confidence,
        min(predictions.label) = max(predictions.label) as is_consistent
    from predictions
    inner join contracts
        on
            predictions.task = contracts.task
            and predictions.period = contracts.period
            and predictions.source = contracts.source
            and predictions.model_version = coalesce(contracts.model_version, predictions.model_version)
            and predictions.prompt_version = coalesce(contracts.prompt_version, predictions.prompt_version)
    left join frozen_items on contracts.frame_id = frozen_items.frame_id and predictions.item_id = frozen_items.item_id
    where contracts.items_outside > 0 and frozen_items.item_id is null
    group by
        contracts.contract_id,
        contracts.period,
        predictions.item_id,
        contracts.source,
        contracts.model_version,
        contracts.prompt_version
),

outside as (
    select
        unfrozen.contract_id,
        unfrozen.period,
        unfrozen.item_id,
        unfrozen.source,
        coalesce(rules.label, nullif(trim(unfrozen.spelling), '')) as machine_label,
        unfrozen.confidence,
        case
            when unfrozen.is_consistent and {{ labelcert._is_kept('unfrozen.confidence') }}
                then 'provisional'
            else 'review'
        end as decision
    from unfrozen
    left join rules
        on
            unfrozen.contract_id = rules.contract_id
            and unfrozen.model_version = rules.model_version
            and unfrozen.prompt_version = rules.prompt_version
            and unfrozen.spelling = rules.spelling
            and rules.is_last_certified
),

all_items as (
    select * from inside
    union all
    select * from outside
)

select
    all_items.contract_id,
    contracts.task,
    all_items.period,
    all_items.item_id,
    coalesce(human_labels.label, case when all_items.decision = 'machine' then all_items.machine_label end) as label,
    case when human_labels.label is null then all_items.decision else 'human' end as decision,
    all_items.machine_label,
    all_items.confidence,
    all_items.source
from all_items
inner join contracts on all_items.contract_id = contracts.contract_id and all_items.period = contracts.period
left join human_labels
    on
        contracts.task = human_labels.task
        and contracts.reading = human_labels.reading
        and contracts.annotators_per_item = human_labels.annotators_per_item
        and all_items.item_id = human_labels.item_id
