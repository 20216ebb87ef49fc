{{ config(materialized='labelcert_view' if target.type in ('duckdb', 'postgres') else 'view') }}
{% set frame_items = ref('labelcert_ledger_frame_items') %}

with plan_rows as (
    select * from {{ ref('labelcert_int_plan') }}
),

contracts as (
    select distinct
        contract_id,
        task,
        period,
        reading,
        annotators_per_item
    from plan_rows
    where keeps_labels and tier = 1 and purpose = 'test'
),

with_late_items as (
    select distinct
        contract_id,
        task,
        period,
        source,
        model_version,
        prompt_version
    from plan_rows
    where keeps_labels and tier = 1 and (items_outside > 0 or purpose = 'standing')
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

covered_parts as (
    select distinct
        rules.contract_id,
        rules.period,
        rules.frame_id
    from rules
    inner join with_late_items
        on rules.contract_id = with_late_items.contract_id and rules.period = with_late_items.period
    where rules.tier = 1
),

covered_items as (
    select
        covered_parts.contract_id,
        covered_parts.period,
        frozen_items.item_id
    from frozen_items
    inner join covered_parts on frozen_items.frame_id = covered_parts.frame_id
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
        true as is_inside,
        rules.model_version,
        rules.prompt_version,
        rules.spelling,
        coalesce(later.source, rules.source) as source,
        coalesce(later.label, rules.label) as machine_label,
        case when later.item_id is null then first_tier_items.confidence else later.confidence end as confidence,
        case
            when later.item_id is not null then 'machine'
            -- No test covers an item that had an answer before it was frozen.
            when first_tier_items.earlier_answers is not null then 'review'
            when first_tier_items.random_number < rules.sampled_below then 'review'
            when
                mod(first_tier_items.random_number, 32) >= rules.tie_pieces
                and coalesce(
                    first_tier_items.confidence = rules.threshold, first_tier_items.confidence is null
                ) then 'review'
            when {{ labelcert._is_kept('first_tier_items.confidence') }} then 'machine'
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

outside as (
    select
        with_late_items.contract_id,
        with_late_items.period,
        predictions.item_id,
        false as is_inside,
        min(predictions.model_version) as model_version,
        min(predictions.prompt_version) as prompt_version,
        min(predictions.label) as spelling,
        with_late_items.source,
        cast(null as {{ labelcert._type('string') }}) as machine_label,
        min(predictions.confidence) as confidence,
        case
            when min(predictions.label) <> max(predictions.label) then 'review'
            when min(predictions.model_version) <> max(predictions.model_version) then 'review'
            when min(predictions.prompt_version) <> max(predictions.prompt_version) then 'review'
        end as decision
    from predictions
    inner join with_late_items
        on
            predictions.task = with_late_items.task
            and predictions.period = with_late_items.period
            and predictions.source = with_late_items.source
            and predictions.model_version = coalesce(with_late_items.model_version, predictions.model_version)
            and predictions.prompt_version = coalesce(with_late_items.prompt_version, predictions.prompt_version)
    left join covered_items
        on
            with_late_items.contract_id = covered_items.contract_id
            and with_late_items.period = covered_items.period
            and predictions.item_id = covered_items.item_id
    where covered_items.item_id is null
    group by with_late_items.contract_id, with_late_items.period, predictions.item_id, with_late_items.source
),

both_sides as (
    select * from inside
    union all
    select * from outside
),

all_items as (
    select
        both_sides.contract_id,
        both_sides.period,
        both_sides.item_id,
        both_sides.source,
        both_sides.confidence,
        case
            when both_sides.is_inside then both_sides.machine_label
            when rules.spelling is not null then rules.label
            else nullif(trim(both_sides.spelling), '')
        end as machine_label,
        coalesce(
            both_sides.decision,
            case when {{ labelcert._is_kept('both_sides.confidence') }} then 'provisional' else 'review' end
        ) as decision
    from both_sides
    left join rules
        on
            both_sides.contract_id = rules.contract_id
            and both_sides.period = rules.period
            and both_sides.model_version = rules.model_version
            and both_sides.prompt_version = rules.prompt_version
            and both_sides.spelling = rules.spelling
            and rules.decision = 'provisional'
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
