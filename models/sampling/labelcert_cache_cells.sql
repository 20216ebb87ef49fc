{#- Each frame's exact tallies, worked out once. -#}
{{ config(materialized='labelcert_cache') }}

{% set untallied %}
    select frame_id, content_key, cuts, ties from {{ ref('labelcert_ledger_frames') }}
    where
        frame_id in (select frame_id from {{ ref('labelcert_int_plan') }})
        and content_key not in (select content_key from {{ labelcert._ledger(model.name) }} as cells)
{% endset %}
{% set frames = labelcert._rows(untallied) %}

{{ labelcert._skip_unless(frames) }}
with banded as (
    select
        frame_id,
        label,
        confidence,
        weight,
        {{ labelcert._cell_of(frames) }}
    from {{ ref('labelcert_ledger_frame_items') }}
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
        subgroup,
        count(*) as item_count,
        sum(weight) as weight,
        min(confidence) as lowest,
        max(confidence) as highest
    from banded
    group by frame_id, label, band, segment, weight_class, earlier_class, subgroup
),

frames as (
    select * from {{ ref('labelcert_ledger_frames') }}
)

select
    frames.content_key,
    cells.label,
    cells.band,
    cells.segment,
    cells.weight_class,
    cells.earlier_class,
    cells.subgroup,
    cells.item_count,
    cells.weight,
    cells.lowest,
    cells.highest
from cells
inner join frames on cells.frame_id = frames.frame_id
