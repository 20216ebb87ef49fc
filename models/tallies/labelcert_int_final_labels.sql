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
        vocabulary.label_key,
        rank() over (
            partition by answers.task, answers.item_id order by count(distinct answers.annotator_id) desc
        ) as vote_rank
    from answers
    inner join vocabulary on answers.task = vocabulary.task and answers.label = vocabulary.spelling
    where
        vocabulary.label_key is not null
        and (vocabulary.is_accepted or not answers.is_blind)
        and not {{ labelcert._is_left_out('answers.annotator_id') }}
    group by answers.task, answers.item_id, vocabulary.label_key
),

majorities as (
    select
        task,
        item_id,
        min(label_key) as label_key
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
        reference_labels.label_key as reference_key,
        null as majority_key
    from reference_labels
    union all
    select
        panels.task,
        panels.reading,
        panels.annotators_per_item,
        majorities.item_id,
        null as reference_key,
        majorities.label_key as majority_key
    from majorities
    inner join panels on majorities.task = panels.task
),

chosen as (
    select
        task,
        reading,
        annotators_per_item,
        item_id,
        coalesce(min(reference_key), min(majority_key)) as label_key,
        count(reference_key) > 0 as is_reference
    from candidates
    group by task, reading, annotators_per_item, item_id
)

select
    chosen.*,
    shown.label
from chosen
inner join shown on chosen.task = shown.task and chosen.label_key = shown.label_key
