{#- Blind answers that a reading has not met yet. An annotator has at most one answer and one skip on an item. -#}
with answers as (
    select * from {{ ref('labelcert_stg_answers') }}
),

vocabulary as (
    select * from {{ ref('labelcert_int_vocabulary') }}
),

plan_rows as (
    select * from {{ ref('labelcert_int_plan') }}
),

readings as (
    select distinct
        task,
        reading
    from plan_rows
    where not is_holding_answers
),

already_read as (
    select * from {{ labelcert._last_build('labelcert_ledger_answers') }} as ledger
),

unread as (
    select
        readings.reading,
        answers.*,
        vocabulary.label_key,
        vocabulary.label_key is null as is_skip,
        rank() over (
            partition by
                answers.task, readings.reading, answers.item_id, answers.annotator_id, vocabulary.label_key is null
            order by answers.labeled_at asc nulls last
        ) as time_rank
    from answers
    inner join readings on answers.task = readings.task
    inner join vocabulary on answers.task = vocabulary.task and answers.label = vocabulary.spelling
    left join already_read
        on
            answers.task = already_read.task
            and readings.reading = already_read.reading
            and answers.item_id = already_read.item_id
            and answers.annotator_id = already_read.annotator_id
            and (vocabulary.label_key is null) = (already_read.label_key is null)
    where answers.is_blind and vocabulary.is_accepted and already_read.item_id is null
),

first_given as (
    select
        task,
        reading,
        item_id,
        annotator_id,
        min(label) as label,
        min(label_key) as label_key,
        max(label_key) as other_label_key,
        min(labeled_at) as labeled_at,
        min(annotator_group) as annotator_group,
        min(inclusion_probability) as inclusion_probability
    from unread
    where time_rank = 1
    group by task, reading, item_id, annotator_id, is_skip
),

this_load as (
    select cast(coalesce(max(load_number), 0) + 1 as bigint) as load_number from already_read
)

select
    first_given.*,
    this_load.load_number,
    cast(row_number() over (
        partition by first_given.task, first_given.reading, first_given.item_id
        order by
            first_given.labeled_at asc nulls last,
            {{ labelcert._random_number('first_given.annotator_id', 'first_given.item_id') }} asc,
            first_given.label asc
    ) as bigint) as turn
from first_given
cross join this_load
