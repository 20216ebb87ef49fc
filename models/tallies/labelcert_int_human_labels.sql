{#-
    People's label for each item. The reference label is the majority of its first blind answers, once no answer still
    to come could change it. An item that has none gets the majority of whatever answers it has, blind or not.
-#}
with blind_answers as (
    select * from {{ ref('labelcert_int_answers') }}
),

live_answers as (
    select * from {{ ref('labelcert_stg_answers') }}
),

vocabulary as (
    select * from {{ ref('labelcert_int_vocabulary') }}
),

panels as (
    select distinct
        task,
        reading,
        annotators_per_item
    from {{ ref('labelcert_int_plan') }}
),

votes as (
    select
        panels.task,
        panels.reading,
        panels.annotators_per_item,
        blind_answers.item_id,
        true as is_reference,
        blind_answers.label_key,
        count(*) as vote_count
    from blind_answers
    inner join panels on blind_answers.task = panels.task and blind_answers.reading = panels.reading
    where blind_answers.answer_rank <= panels.annotators_per_item
    group by panels.task, panels.reading, panels.annotators_per_item, blind_answers.item_id, blind_answers.label_key

    union all

    select
        panels.task,
        panels.reading,
        panels.annotators_per_item,
        live_answers.item_id,
        false as is_reference,
        vocabulary.label_key,
        count(distinct live_answers.annotator_id) as vote_count
    from live_answers
    inner join panels on live_answers.task = panels.task
    inner join vocabulary on live_answers.task = vocabulary.task and live_answers.label = vocabulary.spelling
    where
        vocabulary.label_key is not null
        and (vocabulary.is_accepted or not live_answers.is_blind)
        and not {{ labelcert._is_left_out('live_answers.annotator_id') }}
    group by panels.task, panels.reading, panels.annotators_per_item, live_answers.item_id, vocabulary.label_key
),

ranked_votes as (
    select
        *,
        rank() over (
            partition by task, reading, annotators_per_item, item_id, is_reference order by vote_count desc
        ) as vote_rank
    from votes
),

majorities as (
    select
        task,
        reading,
        annotators_per_item,
        item_id,
        is_reference,
        min(case when vote_rank = 1 then label_key end) as label_key,
        row_number() over (
            partition by task, reading, annotators_per_item, item_id order by is_reference desc
        ) as preference
    from ranked_votes
    group by task, reading, annotators_per_item, item_id, is_reference
    having
        count(case when vote_rank = 1 then 1 end) = 1
        and (not is_reference or sum(vote_count) = annotators_per_item or 2 * max(vote_count) > annotators_per_item)
),

shown as (
    select distinct
        task,
        label_key,
        label
    from vocabulary
)

select
    majorities.task,
    majorities.reading,
    majorities.annotators_per_item,
    majorities.item_id,
    majorities.label_key,
    shown.label,
    majorities.is_reference
from majorities
inner join shown on majorities.task = shown.task and majorities.label_key = shown.label_key
where majorities.preference = 1
