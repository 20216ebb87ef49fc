{#- Each new frame's size and fingerprint, and its confidence at each thousandth. Its twin is labelcert.stats.grid. -#}
{% set frame_items = ref('labelcert_ledger_frame_items') %}
{% set frames = labelcert._new_frames(ref('labelcert_int_plan')) %}
{% set is_new = labelcert._is_one_of(frames) %}
{% set pilot_size, quantiles = 30000, 1000 %}

{{ labelcert._skip_unless(frames) }}
with new_frames as (
    select
        frame_id,
        count(*) as item_count,
        {{ labelcert._fingerprint() }} as fingerprint
    from {{ frame_items }}
    where {{ is_new }}
    group by frame_id
),

new_items as (
    select * from {{ frame_items }}
    where {{ is_new }} and confidence is not null
),

-- The low bits of the random number say nothing of an item's place in the order.
pilot as (
    select
        new_items.frame_id,
        new_items.confidence,
        row_number() over (partition by new_items.frame_id order by new_items.confidence desc) as pilot_rank,
        count(*) over (partition by new_items.frame_id) as pilot_size
    from new_items
    inner join new_frames on new_items.frame_id = new_frames.frame_id
    where mod(new_items.random_number, cast(ceil(new_frames.item_count / {{ pilot_size }}.0) as bigint)) = 0
)

select
    new_frames.frame_id,
    new_frames.item_count,
    new_frames.fingerprint,
    pilot.pilot_size,
    pilot.pilot_rank,
    pilot.confidence
from new_frames
left join pilot
    on
        new_frames.frame_id = pilot.frame_id
        and mod({{ quantiles }} * cast(pilot.pilot_rank as bigint), pilot.pilot_size) < {{ quantiles }}
