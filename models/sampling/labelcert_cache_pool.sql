{#-
    The items that Python sees. They are the first of the order in each cell, which takes a filter on the random number
    and no ranking; or for an external sample, the answered ones.
-#}
{{ config(materialized='labelcert_cache') }}
{% set frame_items, cutoffs = ref('labelcert_ledger_frame_items'), ref('labelcert_int_cutoffs') %}

{% set wanted %}
    select frames.frame_id, frames.cuts, frames.ties, pools.cutoff
    from {{ ref('labelcert_ledger_frames') }} as frames
    inner join (
        select frame_id, max(cutoff) as cutoff from {{ cutoffs }}
        where cutoff > 0 and pool_key not in (select pool_key from {{ labelcert._ledger(model.name) }} as pool)
        group by frame_id
        union all
        select distinct frame_id, 0 as cutoff from {{ ref('labelcert_int_plan') }} where is_external
    ) as pools on frames.frame_id = pools.frame_id
{% endset %}
{% set frames = labelcert._rows(wanted) %}
{% set undrawn, external = frames | selectattr('cutoff') | list, frames | rejectattr('cutoff') | list %}
{% set item_columns = 'frame_id, item_id, label, confidence, weight, random_number' %}

{{ labelcert._skip_unless(frames) }}
with first_items as (
    select
        {{ item_columns }},
        {{ labelcert._cell_of(undrawn) }}
    from {{ frame_items }}
    where {{ labelcert._is_one_of(undrawn) }} and random_number < {{ frames | map(attribute='cutoff') | max or 0 }}
),

band_cutoffs as (
    select * from {{ cutoffs }}
    where spelling is null
),

cell_cutoffs as (
    select * from {{ cutoffs }}
    where spelling is not null
),

answered_items as (
    select
        {{ item_columns }},
        {{ labelcert._cell_of(external) }}
    from {{ frame_items }}
    where
        {{ labelcert._is_one_of(external) }}
        and item_id in (select answers.item_id from {{ ref('labelcert_int_answers') }} as answers)
),

new_items as (
    select
        band_cutoffs.pool_key,
        first_items.*
    from first_items
    inner join band_cutoffs on first_items.frame_id = band_cutoffs.frame_id and first_items.band = band_cutoffs.band
    left join cell_cutoffs
        on
            first_items.frame_id = cell_cutoffs.frame_id
            and first_items.band = cell_cutoffs.band
            and first_items.label = cell_cutoffs.spelling
            and first_items.segment = cell_cutoffs.segment
            and first_items.weight_class = cell_cutoffs.weight_class
            and first_items.earlier_class = cell_cutoffs.earlier_class
            and first_items.subgroup = cell_cutoffs.subgroup
    where first_items.random_number < coalesce(cell_cutoffs.cutoff, band_cutoffs.cutoff)

    union all

    select
        frames.content_key as pool_key,
        answered_items.*
    from answered_items
    inner join {{ ref('labelcert_ledger_frames') }} as frames on answered_items.frame_id = frames.frame_id
    left join {{ labelcert._ledger(model.name) }} as pool
        on frames.content_key = pool.pool_key and answered_items.item_id = pool.item_id
    where pool.item_id is null
)

select
    pool_key,
    item_id,
    label,
    band,
    segment,
    weight_class,
    earlier_class,
    subgroup,
    confidence,
    weight,
    random_number
from new_items
