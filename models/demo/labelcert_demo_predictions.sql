{% set week = 'cast(week as ' ~ labelcert._type('string') ~ ')' %}
{% set day = 'cast(mod(item_id, 8) + 1 as ' ~ labelcert._type('string') ~ ')' %}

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

-- A twelfth of the second week's posts arrive only once the first answers are in.
moderation as (
    select * from {{ ref('labelcert_demo_moderation') }}
    where
        {{ week }} <> '2026-01-12'
        or mod(item_id, 12) > 0
        or (select count(*) from {{ labelcert._last_build('labelcert_ledger_answers') }} as answers) > 0
),

-- The same items as labelcert_escalations, which this model cannot read since that view reads it.
left_over as (
    {{ labelcert._left_over(
        labelcert._last_build('labelcert_ledger_frame_items'), labelcert._last_build('labelcert_ledger_tiers')
    ) }}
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
    ('tickets', 'daily', day, 'small', 'small_label', 'small_confidence'),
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
