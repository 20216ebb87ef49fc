{#- The blind answers in the order in which they count. Skips and left-out annotators have no rank. -#}
{{ config(pre_hook="{{ labelcert._planner_settings() }}") }}
{% set frozen_columns %}
    task, reading, item_id, annotator_id, label, label_key, labeled_at, annotator_group, inclusion_probability,
    load_number, turn
{% endset %}

with frozen_and_new as (
    select
        {{ frozen_columns }},
        label_key as other_label_key,
        false as is_new
    from {{ labelcert._last_build('labelcert_ledger_answers') }} as ledger
    union all
    select
        {{ frozen_columns }},
        other_label_key,
        true as is_new
    from {{ ref('labelcert_int_new_answers') }}
),

readings as (
    select distinct
        task,
        reading
    from {{ ref('labelcert_int_plan') }}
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
    from {{ ref('labelcert_stg_answers') }}
    group by task, item_id, annotator_id
    having count(case when is_blind then 1 end) = 0
),

gold as (
    select
        task,
        item_id,
        max(label) as label
    from {{ ref('labelcert_stg_gold') }}
    group by task, item_id
),

answers as (
    select
        *,
        {{ labelcert._is_left_out('annotator_id') }} as is_left_out,
        min(load_number) over (partition by task, item_id) as first_load
    from frozen_and_new
)

select
    answers.task,
    answers.reading,
    answers.item_id,
    answers.annotator_id,
    answers.annotator_group,
    answers.label,
    coalesce(vocabulary.label_key, answers.label_key) as label_key,
    nullif(answers.other_label_key, answers.label_key) as other_label_key,
    answers.labeled_at,
    answers.inclusion_probability,
    answers.load_number,
    answers.turn,
    answers.first_load,
    answers.is_new,
    answers.is_left_out,
    retracted.item_id is not null as is_retracted,
    gold.label as gold_label,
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
left join gold on answers.task = gold.task and answers.item_id = gold.item_id
left join retracted
    on
        answers.task = retracted.task
        and answers.item_id = retracted.item_id
        and answers.annotator_id = retracted.annotator_id
        and answers.label = retracted.label
