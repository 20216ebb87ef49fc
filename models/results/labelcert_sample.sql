{#- A design names stretches of the order in each cell. The items that lie in them are the sample. -#}
{{ config(pre_hook="{{ labelcert._planner_settings() }}") }}

-- depends_on: {{ ref('labelcert_certificates') }}
with decisions as (
    select * from {{ ref('labelcert_int_decisions') }}
),

tests as (
    select * from decisions
    where record = 'test'
),

design as (
    select * from decisions
    where record = 'design'
),

pool as (
    select * from {{ ref('labelcert_cache_pool') }}
),

reference_labels as (
    select * from {{ ref('labelcert_int_human_labels') }}
    where is_reference
),

drawn as (
    select
        design.contract_id,
        design.period,
        design.source,
        pool.item_id,
        design.stratum,
        design.stratum_items,
        design.stated_probability,
        design.label as machine_label,
        design.answer_state,
        design.cell,
        pool.confidence,
        pool.weight,
        pool.random_number,
        count(*) over (
            partition by design.contract_id, design.period, design.source, design.stratum, design.stratum_items
        ) as stratum_sample_size
    from pool
    inner join design
        on
            pool.pool_key = design.pool_key
            and pool.label = design.spelling
            and pool.band = design.band
            and pool.segment = design.segment
            and pool.weight_class = design.weight_class
            and pool.earlier_class = design.earlier_class
            and pool.subgroup = design.subgroup
            and pool.random_number between design.first_number and design.last_number
)

select
    drawn.contract_id,
    tests.task,
    drawn.period,
    drawn.source,
    drawn.item_id,
    drawn.stratum,
    coalesce(
        drawn.stated_probability,
        cast(drawn.stratum_sample_size as {{ labelcert._type('double') }}) / nullif(drawn.stratum_items, 0)
    ) as inclusion_probability,
    drawn.machine_label,
    case when drawn.answer_state <> 'hidden' then reference_labels.label end as human_label,
    drawn.answer_state,
    drawn.confidence,
    drawn.weight,
    drawn.random_number,
    drawn.cell
from drawn
inner join tests
    on drawn.contract_id = tests.contract_id and drawn.period = tests.period and drawn.source = tests.source
left join reference_labels
    on
        tests.task = reference_labels.task
        and tests.reading = reference_labels.reading
        and tests.annotators_per_item = reference_labels.annotators_per_item
        and drawn.item_id = reference_labels.item_id
