{#- The frozen answers in the order in which they count. Skips and left-out annotators have no rank. -#}
with ledger as (
    select * from {{ ref('labelcert_ledger_answers') }}
),

plan_rows as (
    select * from {{ ref('labelcert_int_plan') }}
),

readings as (
    select distinct
        task,
        reading
    from plan_rows
),

live_answers as (
    select * from {{ ref('labelcert_stg_answers') }}
),

vocabulary as (
    select * from {{ ref('labelcert_int_vocabulary') }}
),

retracted as (
    select
        task,
        item_id,
        annotator_id,
        min(label) as label
    from live_answers
    group by task, item_id, annotator_id
    having count(case when is_blind then 1 end) = 0
),

answers as (
    select
        *,
        {{ labelcert._is_left_out('annotator_id') }} as is_left_out,
        min(load_number) over (partition by task, item_id) as first_load
    from ledger
)

select
    answers.task,
    answers.reading,
    answers.item_id,
    answers.annotator_id,
    answers.annotator_group,
    answers.label,
    coalesce(vocabulary.label_key, answers.label_key) as label_key,
    answers.inclusion_probability,
    answers.load_number,
    answers.first_load,
    answers.is_left_out,
    retracted.item_id is not null as is_retracted,
    case
        when answers.label_key is not null and not answers.is_left_out
            then row_number() over (
                partition by
                    answers.task, answers.reading, answers.item_id, answers.label_key is null, answers.is_left_out
                order by answers.load_number, answers.turn
            )
    end as answer_rank
from answers
inner join readings on answers.task = readings.task and answers.reading = readings.reading
left join vocabulary on answers.task = vocabulary.task and answers.label = vocabulary.spelling
left join retracted
    on
        answers.task = retracted.task
        and answers.item_id = retracted.item_id
        and answers.annotator_id = retracted.annotator_id
        and answers.label = retracted.label
