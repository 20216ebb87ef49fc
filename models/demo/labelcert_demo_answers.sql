{#- Stands in for people: each build answers what the builds before it asked for. -#}
with requested as (
    select distinct
        task,
        item_id
    from {{ labelcert._last_build('labelcert_ledger_requests') }} as requests
),

{% set stories = [('reviews', 'true_label'), ('traces', 'true_label'), ('tickets', 'true_label'),
    ('daily', 'true_label'), ('moderation', 'true_label'),
    ('tone', 'answer_1'), ('tone', 'answer_2'), ('tone', 'answer_3')] %}
every_answer as (
    {% for task, column in stories %}
        {{ 'union all' if not loop.first }}
        select
            '{{ task }}' as task,
            cast(item_id as {{ labelcert._type('string') }}) as item_id,
            'synthetic_{{ column[-1] if task == "tone" else 1 }}' as annotator_id,
            {{ column }} as label
        from {{ ref('labelcert_demo_' ~ ('tickets' if task == 'daily' else task)) }}
        {% if task == 'moderation' %}
            -- The vendor never returns one post in fifty.
            where mod(item_id, 50) > 0
        {% endif %}
    {% endfor %}
)

select
    every_answer.*,
    true as is_blind
from every_answer
inner join requested on every_answer.task = requested.task and every_answer.item_id = requested.item_id
