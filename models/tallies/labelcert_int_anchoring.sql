{#- How often blind and non-blind answers agree with the machine, for the frames of tasks that have both. -#}
{% set answers, plan_rows = ref('labelcert_stg_answers'), ref('labelcert_int_plan') %}
{% set frames = labelcert._rows(
    'select frame_id from ' ~ plan_rows ~ ' where frame_id is not null and task in (select task from ' ~ answers
    ~ ' where not is_blind)'
) %}

with answers as (
    select * from {{ answers }}
),

vocabulary as (
    select * from {{ ref('labelcert_int_vocabulary') }}
),

frames as (
    select distinct
        frame_id,
        task
    from {{ plan_rows }}
),

frame_items as (
    select * from {{ ref('labelcert_ledger_frame_items') }}
    where {{ labelcert._is_one_of(frames) if frames else '1 = 0' }}
),

compared as (
    select distinct
        frames.frame_id,
        answers.item_id,
        answers.annotator_id,
        answers.is_blind,
        case when said.label_key = answered.label_key then 1 else 0 end as agrees
    from frame_items
    inner join frames on frame_items.frame_id = frames.frame_id
    inner join answers on frames.task = answers.task and frame_items.item_id = answers.item_id
    inner join vocabulary as answered on answers.task = answered.task and answers.label = answered.spelling
    inner join vocabulary as said on frames.task = said.task and frame_items.label = said.spelling
    where answered.label_key is not null and said.label_key is not null
)

select
    frame_id,
    count(case when is_blind then 1 end) as blind_answers,
    count(case when is_blind and agrees = 1 then 1 end) as blind_agreements,
    count(case when not is_blind then 1 end) as non_blind_answers,
    count(case when not is_blind and agrees = 1 then 1 end) as non_blind_agreements
from compared
group by frame_id
