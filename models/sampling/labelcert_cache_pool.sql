{#- The first items of the order in each cell: a filter on the random number, with no ranking. -#}
{{ config(materialized='labelcert_cache') }}
{% set frame_items, cutoffs = ref('labelcert_ledger_frame_items'), ref('labelcert_int_cutoffs') %}

{% set undrawn %}
    select frames.frame_id, frames.cuts, pools.cutoff
    from {{ ref('labelcert_ledger_frames') }} as frames
    inner join (
        select frame_id, pool_key, max(cutoff) as cutoff from {{ cutoffs }} group by frame_id, pool_key
    ) as pools on frames.frame_id = pools.frame_id
    where pools.cutoff > 0 and pools.pool_key not in (select pool_key from {{ labelcert._ledger(model.name) }} as pool)
{% endset %}
{% set frames = labelcert._rows(undrawn) %}

{% if not frames %}
    {{ labelcert._nothing_to_add() }}
{% else %}
    with candidates as (
        select
            *,
            {{ labelcert._cell_of(frames) }}
        from {{ frame_items }}
        where
            {{ labelcert._is_one_of(frames) }}
            and random_number < {{ frames | map(attribute='cutoff') | max }}
    ),

    band_cutoffs as (
        select * from {{ cutoffs }}
        where spelling is null
    ),

    cell_cutoffs as (
        select * from {{ cutoffs }}
        where spelling is not null
    )

    select
        band_cutoffs.pool_key,
        candidates.item_id,
        candidates.label,
        cast(candidates.band as bigint) as band,
        coalesce(candidates.segment, 'all') as segment,
        cast(candidates.weight_class as bigint) as weight_class,
        candidates.confidence,
        candidates.weight,
        candidates.random_number,
        candidates.earlier_class
    from candidates
    inner join band_cutoffs on candidates.frame_id = band_cutoffs.frame_id and candidates.band = band_cutoffs.band
    left join cell_cutoffs
        on
            candidates.frame_id = cell_cutoffs.frame_id
            and candidates.band = cell_cutoffs.band
            and candidates.label = cell_cutoffs.spelling
            and coalesce(candidates.segment, 'all') = cell_cutoffs.segment
            and candidates.weight_class = cell_cutoffs.weight_class
            and candidates.earlier_class = cell_cutoffs.earlier_class
    where candidates.random_number < coalesce(cell_cutoffs.cutoff, band_cutoffs.cutoff)
{% endif %}
