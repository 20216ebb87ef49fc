{#- The items that Python sees: each frame's current pool, and the answered items of external samples. -#}
{% set frame_items, answers = ref('labelcert_ledger_frame_items'), ref('labelcert_int_ranked_answers') %}

{% set external %}
    select frame_id, task, reading, cuts from {{ ref('labelcert_ledger_frames') }}
    where frame_id in (select frame_id from {{ ref('labelcert_int_plan') }} where is_external)
{% endset %}
{% set frames = labelcert._rows(external) %}

with pool as (
    select * from {{ ref('labelcert_cache_pool') }}
),

cutoffs as (
    select * from {{ ref('labelcert_int_cutoffs') }}
),

current_pools as (
    select distinct
        frame_id,
        pool_key
    from cutoffs
)

select
    current_pools.frame_id,
    pool.pool_key,
    pool.item_id,
    pool.label,
    pool.band,
    pool.segment,
    pool.weight_class,
    pool.confidence,
    pool.weight,
    pool.random_number,
    pool.earlier_class
from pool
inner join current_pools on pool.pool_key = current_pools.pool_key
{% if frames %}
    union all
    select
        frame_id,
        'external' as pool_key,
        item_id,
        label,
        band,
        coalesce(segment, 'all') as segment,
        weight_class,
        confidence,
        weight,
        random_number,
        earlier_class
    from (
        select
            *,
            {{ labelcert._cell_of(frames) }}
        from {{ frame_items }}
        where
            {{ labelcert._is_one_of(frames) }}
            and item_id in (select answers.item_id from {{ answers }} as answers)
    ) as answered_items
{% endif %}
