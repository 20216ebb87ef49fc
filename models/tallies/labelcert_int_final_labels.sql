{#- People's label for an item: its reference label, or else the majority of whatever answers it has, blind or not. -#}
with reference_labels as (
    select * from {{ ref('labelcert_int_reference_labels') }}
),

answers as (
    select * from {{ ref('labelcert_stg_answers') }}
),

vocabulary as (
    select * from {{ ref('labelcert_int_vocabulary') }}
),

plan_rows as (
    select * from {{ ref('labelcert_int_plan') }}
),

panels as (
    select distinct
        task,
        reading,
        annotators_per_item
    from plan_rows
    where kind = 'selective_risk'
),

votes as (
    select
        answers.task,
        answers.item_id,
        vocabulary.label,
        rank() over (
            partition by answers.task, answers.item_id order by count(distinct answers.annotator_id) desc
        ) as vote_rank
    from answers
    inner join vocabulary on answers.task = vocabulary.task and answers.label = vocabulary.spelling
    where vocabulary.label is not null and not {{ labelcert._is_left_out('answers.annotator_id') }}
    group by answers.task, answers.item_id, vocabulary.label
),

majorities as (
    select
        task,
        item_id,
        min(label) as label
    from votes
    where vote_rank = 1
    group by task, item_id
    having count(*) = 1
),

shown as (
    select distinct
        task,
        label_key,
        label
    from vocabulary
),

candidates as (
    select
        reference_labels.task,
        reference_labels.reading,
        reference_labels.annotators_per_item,
        reference_labels.item_id,
        coalesce(shown.label, trim(reference_labels.label)) as reference_label,
        null as majority_label
    from reference_labels
    left join shown on reference_labels.task = shown.task and reference_labels.label_key = shown.label_key
    union all
    select
        panels.task,
        panels.reading,
        panels.annotators_per_item,
        majorities.item_id,
        null as reference_label,
        majorities.label as majority_label
    from majorities
    inner join panels on majorities.task = panels.task
)

select
    task,
    reading,
    annotators_per_item,
    item_id,
    coalesce(min(reference_label), min(majority_label)) as label
from candidates
group by task, reading, annotators_per_item, item_id
