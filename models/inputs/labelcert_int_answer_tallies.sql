{#- Every later model depends on this one, so it stops the build on bad input before Python reads any. -#}
{% for problem in labelcert._rows('select message from ' ~ ref('labelcert_int_problems') ~ ' order by message') %}
    {% do labelcert._refuse(problem.message) %}
{% endfor %}

with answers as (
    select * from {{ ref('labelcert_stg_answers') }}
)

select
    task,
    annotator_id,
    label,
    is_blind,
    count(*) as row_count,
    min(item_id) as example_item,
    min(inclusion_probability) as least_probability,
    max(inclusion_probability) as greatest_probability,
    min(case when inclusion_probability is null then item_id end) as item_without_probability
from answers
group by task, annotator_id, label, is_blind
