{{ config(materialized='labelcert_ledger') }}
{% do labelcert._check_materializations() %}

-- depends_on: {{ ref('labelcert_ledger_frame_items') }}
with new_answers as (
    select * from {{ ref('labelcert_int_new_answers') }}
),

already_read as (
    select * from {{ labelcert._ledger(model.name) }} as ledger
),

this_load as (
    select cast(coalesce(max(load_number), 0) + 1 as bigint) as load_number from already_read
)

select
    new_answers.task,
    new_answers.reading,
    new_answers.item_id,
    new_answers.annotator_id,
    new_answers.label,
    new_answers.label_key,
    new_answers.labeled_at,
    new_answers.annotator_group,
    new_answers.inclusion_probability,
    this_load.load_number,
    cast(row_number() over (
        partition by new_answers.task, new_answers.reading, new_answers.item_id
        order by
            new_answers.labeled_at asc nulls last,
            {{ labelcert._random_number('new_answers.annotator_id', 'new_answers.item_id') }} asc,
            new_answers.label asc
    ) as bigint) as turn
from new_answers
cross join this_load
-- Running this model twice on the same new answers adds them once.
left join already_read
    on
        new_answers.task = already_read.task
        and new_answers.reading = already_read.reading
        and new_answers.item_id = already_read.item_id
        and new_answers.annotator_id = already_read.annotator_id
        and (new_answers.label_key is null) = (already_read.label_key is null)
where already_read.item_id is null
