{#- Nothing here reads a prediction: the rows come from the requests and the items table alone. -#}
{% set items = labelcert._input('labelcert_items') %}
{% set names, columns = labelcert._queue_columns(items) %}
{% set shown = [] %}
{% for name in names %}{% do shown.append(columns[name | lower].name) %}{% endfor %}
{% set keys = labelcert._item_keys(columns, ref('labelcert_int_slices')) %}

-- depends_on: {{ ref('labelcert_certificates') }}
with open_requests as (
    select
        task,
        period,
        item_id,
        batch_number,
        answers_needed,
        answered_by
    from {{ ref('labelcert_int_decisions') }}
    where record = 'open request'
),

{% if shown %}
    items as (
        select
            {% for key, value in keys.items() %}
                {{ value }} as labelcert_{{ key }},
            {% endfor %}
            {{ shown | join(', ') }}
        from {{ items }}
    ),
{% endif %}

requests as (
    select
        open_requests.*,
        {% for name in shown %}items.{{ name }}, {% endfor %}
        row_number() over (
            partition by open_requests.task, open_requests.item_id
            order by
                {% for name in shown %}cast(items.{{ name }} as {{ labelcert._type('string') }}), {% endfor %}
                open_requests.period
        ) as labelcert_copy
    from open_requests
    {% if shown %}
        left join items
            on
                open_requests.item_id = items.labelcert_item_id
                {% for key in keys if key != 'item_id' %}
                    and open_requests.{{ key }} = items.labelcert_{{ key }}
                {% endfor %}
    {% endif %}
)

select
    task,
    item_id,
    -- Older batches come first. Within one, a hash that is independent of the order hides why an item was picked.
    row_number() over (
        partition by task
        order by batch_number, {{ labelcert._random_number("'queue'", 'item_id') }}
    ) as position,
    {% for name in shown %}{{ name }}, {% endfor %}
    period,
    answers_needed,
    answered_by
from requests
where labelcert_copy = 1
