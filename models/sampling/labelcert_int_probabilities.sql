{#- The sources' probabilities for the pooled items of distributional contracts. -#}
with plan_rows as (
    select * from {{ ref('labelcert_int_plan') }}
),

pool as (
    select * from {{ ref('labelcert_int_pool') }}
),

probabilities as (
    select * from {{ ref('labelcert_stg_probabilities') }}
),

wanted as (
    select distinct
        plan_rows.task,
        plan_rows.source,
        pool.item_id
    from pool
    inner join plan_rows on pool.frame_id = plan_rows.frame_id
    where plan_rows.kind = 'distributional'
)

select probabilities.*
from probabilities
inner join wanted
    on
        probabilities.task = wanted.task
        and probabilities.source = wanted.source
        and probabilities.item_id = wanted.item_id
