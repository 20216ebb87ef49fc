{#- The majority of each item's first answers. It is settled once no answer still to come could change it. -#}
with answers as (
    select * from {{ ref('labelcert_int_ranked_answers') }}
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
),

votes as (
    select
        answers.task,
        answers.reading,
        panels.annotators_per_item,
        answers.item_id,
        answers.label_key,
        count(*) as vote_count,
        max(count(*)) over (
            partition by answers.task, answers.reading, panels.annotators_per_item, answers.item_id
        ) as most_votes
    from answers
    inner join panels on answers.task = panels.task and answers.reading = panels.reading
    where answers.answer_rank <= panels.annotators_per_item
    group by answers.task, answers.reading, panels.annotators_per_item, answers.item_id, answers.label_key
)

select
    task,
    reading,
    annotators_per_item,
    item_id,
    min(case when vote_count = most_votes then label_key end) as label_key
from votes
group by task, reading, annotators_per_item, item_id
having
    count(case when vote_count = most_votes then 1 end) = 1
    and (sum(vote_count) = annotators_per_item or 2 * max(vote_count) > annotators_per_item)
