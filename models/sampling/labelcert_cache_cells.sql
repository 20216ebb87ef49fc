{#- Each frame's exact tallies, worked out once. -#}
{{ config(materialized='labelcert_cache') }}
{% set frame_items = ref('labelcert_ledger_frame_items') %}

{% set untallied %}
    select frame_id, content_key, cuts from {{ ref('labelcert_ledger_frames') }}
    where
        frame_id in (select frame_id from {{ ref('labelcert_int_plan') }})
        and content_key not in (select content_key from {{ labelcert._ledger(model.name) }} as cells)
{% endset %}
{% set frames = labelcert._rows(untallied) %}

{% if not frames %}
    {{ labelcert._nothing_to_add() }}
{% else %}
    with banded as (
        select
            *,
            {{ labelcert._cell_of(frames) }}
        from {{ frame_items }}
        where {{ labelcert._is_one_of(frames) }}
    ),

    cells as (
        select
            frame_id,
            label,
            band,
            segment,
            weight_class,
            earlier_class,
            count(*) as item_count,
            sum(weight) as weight,
            min(confidence) as lowest,
            max(confidence) as highest
        from banded
        group by frame_id, label, band, segment, weight_class, earlier_class
    ),

    frames as (
        {{ labelcert._values(frames, {'frame_id': 'bigint', 'content_key': 'string'}) }}
    )

    select
        frames.content_key,
        cells.label,
        cast(cells.band as bigint) as band,
        coalesce(cells.segment, 'all') as segment,
        cast(cells.weight_class as bigint) as weight_class,
        cells.item_count,
        cells.weight,
        cells.lowest,
        cells.highest,
        cells.earlier_class
    from cells
    inner join frames on cells.frame_id = frames.frame_id
{% endif %}
