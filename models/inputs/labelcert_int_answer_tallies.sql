{#- Every later model depends on this one, so it stops the build on bad input before Python reads any. -#}
{% do labelcert._check_inputs(
    ref('labelcert_stg_predictions'),
    ref('labelcert_int_slices'),
    ref('labelcert_stg_answers'),
    ref('labelcert_stg_probabilities'),
) %}

with answers as (
    select * from {{ ref('labelcert_stg_answers') }}
)

select
    task,
    annotator_id,
    label,
    is_blind,
    count(*) as row_count,
    count(nullif(item_id, '')) as id_count,
    min(item_id) as example_item,
    min(inclusion_probability) as least_probability,
    max(inclusion_probability) as greatest_probability,
    min(case when inclusion_probability is null then item_id end) as item_without_probability
from answers
group by task, annotator_id, label, is_blind
