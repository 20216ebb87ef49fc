{#- Nothing here reads a prediction: the columns come from the requests and the items table alone. -#}
{% set items = labelcert._input('labelcert_items') %}
{% set shown, columns = labelcert._queue_columns(items) %}
{% set keys = ['item_id'] + ['task', 'period'] | select('in', columns) | list %}

with open_requests as (
    select * from {{ ref('labelcert_int_open_requests') }}
),

{% if shown %}
    items as (
        select
            {% for key in keys %}{{ labelcert._as_text(columns, key) }} as labelcert_{{ key }}, {% endfor %}
            {% for name in shown %}{{ columns[name | lower].name }}{{ ',' if not loop.last }} {% endfor %}
        from {{ items }}
    ),
{% endif %}

requests as (
    select
        open_requests.*,
        {% for name in shown %}items.{{ columns[name | lower].name }}, {% endfor %}
        row_number() over (
            partition by open_requests.task, open_requests.item_id
            order by
                {% for name in shown %}cast(items.{{ columns[name | lower].name }} as {{ labelcert._type('string') }}), {% endfor %}
                open_requests.period
        ) as labelcert_copy
    from open_requests
    {% if shown %}
        left join items
            on {% for key in keys %}open_requests.{{ key }} = items.labelcert_{{ key }}{{ ' and ' if not loop.last }}{% endfor %}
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
    {% for name in shown %}{{ columns[name | lower].name }}, {% endfor %}
    period,
    answers_needed,
    answered_by
from requests
where labelcert_copy = 1
