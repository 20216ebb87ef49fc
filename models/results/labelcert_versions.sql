{#-
    Each version's agreement with whatever answers exist. The rows of versions that the predictions no longer hold are
    read from this table as the last build left it, and written back.
-#}
{% set types = {
    'task': 'string', 'period': 'string', 'source': 'string', 'model_version': 'string', 'prompt_version': 'string',
    'items': 'bigint', 'answered_items': 'bigint', 'agreements': 'bigint',
} %}
{% set last = labelcert._find(model.name) if labelcert._is_running() %}
{% set earlier = labelcert._python().rows('select ' ~ types | join(', ') ~ ' from ' ~ last) if last else [] %}

-- depends_on: {{ ref('labelcert_certificates') }}
with predictions as (
    select * from {{ ref('labelcert_stg_predictions') }}
),

slices as (
    select * from {{ ref('labelcert_int_slices') }}
),

vocabulary as (
    select * from {{ ref('labelcert_int_vocabulary') }}
),

ranked_labels as (
    select
        *,
        row_number() over (
            partition by task, item_id order by annotators_per_item desc, reading desc
        ) as preference
    from {{ ref('labelcert_int_human_labels') }}
),

earlier as (
    {{ labelcert._values(earlier, types) }}
),

versions as (
    select
        task,
        period,
        source,
        model_version,
        prompt_version,
        cast(sum(row_count) as bigint) as items
    from slices
    group by task, period, source, model_version, prompt_version
),

answered as (
    select
        predictions.task,
        predictions.period,
        predictions.source,
        predictions.model_version,
        predictions.prompt_version,
        count(distinct predictions.item_id) as answered_items,
        count(distinct case when vocabulary.label_key = ranked_labels.label_key then predictions.item_id end)
            as agreements
    from predictions
    inner join ranked_labels on predictions.task = ranked_labels.task and predictions.item_id = ranked_labels.item_id
    left join vocabulary on predictions.task = vocabulary.task and predictions.label = vocabulary.spelling
    where ranked_labels.preference = 1
    group by
        predictions.task, predictions.period, predictions.source, predictions.model_version, predictions.prompt_version
),

every_version as (
    select
        versions.*,
        coalesce(answered.answered_items, 0) as answered_items,
        coalesce(answered.agreements, 0) as agreements,
        true as is_current
    from versions
    left join answered
        on
            versions.task = answered.task
            and versions.period = answered.period
            and versions.source = answered.source
            and versions.model_version = answered.model_version
            and versions.prompt_version = answered.prompt_version

    union all

    select
        earlier.*,
        false as is_current
    from earlier
    left join versions
        on
            earlier.task = versions.task
            and earlier.period = versions.period
            and earlier.source = versions.source
            and coalesce(earlier.model_version, '') = versions.model_version
            and coalesce(earlier.prompt_version, '') = versions.prompt_version
    where versions.task is null
)

select
    task,
    period,
    source,
    nullif(model_version, '') as model_version,
    nullif(prompt_version, '') as prompt_version,
    items,
    answered_items,
    agreements,
    cast(agreements as {{ labelcert._type('double') }}) / nullif(answered_items, 0) as agreement,
    is_current,
    false as is_certified,
    'Not certified. A version may have been tuned on these answers, and a comparison asks for hard items.' as caveat
from every_version
