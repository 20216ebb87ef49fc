{% set week = 'cast(week as ' ~ labelcert._type('string') ~ ')' %}

with reviews as (
    select * from {{ ref('labelcert_demo_reviews') }}
),

traces as (
    select * from {{ ref('labelcert_demo_traces') }}
),

tickets as (
    select * from {{ ref('labelcert_demo_tickets') }}
),

tone as (
    select * from {{ ref('labelcert_demo_tone') }}
),

moderation as (
    select * from {{ ref('labelcert_demo_moderation') }}
),

-- The same items as labelcert_escalations, which this model cannot read since that view reads it.
left_over as (
    select frame_items.item_id
    from {{ labelcert._ledger('labelcert_ledger_frame_items') }} as frame_items
    inner join {{ labelcert._ledger('labelcert_ledger_tiers') }} as tiers
        on frame_items.frame_id = tiers.frame_id and frame_items.label = tiers.spelling
    where not {{ labelcert._is_kept('frame_items.confidence', 'tiers.threshold') }}
),

escalated as (
    select * from tickets
    where cast(item_id as {{ labelcert._type('string') }}) in (select left_over.item_id from left_over)
)

select
    'reviews' as task,
    'all' as period,
    'llm' as source,
    'm1' as model_version,
    'v3' as prompt_version,
    item_id,
    label,
    confidence
from reviews
{% for rows, task, period, source, label, confidence in [
    ('traces', 'traces', "'all'", 'judge', 'label', '1'),
    ('tickets', 'tickets', "'all'", 'small', 'small_label', 'small_confidence'),
    ('escalated', 'tickets', "'all'", 'large', 'large_label', 'large_confidence'),
    ('tone', 'tone', "'all'", 'llm', "case when rude_probability > 0.5 then 'rude' else 'civil' end", 'null'),
    ('moderation', 'moderation', week, 'classifier', 'label', 'confidence'),
] %}
    union all
    select
        '{{ task }}' as task,
        {{ period }} as period,
        '{{ source }}' as source,
        null as model_version,
        null as prompt_version,
        item_id,
        {{ label }} as label,
        {{ confidence }} as confidence
    from {{ rows }}
{% endfor %}
