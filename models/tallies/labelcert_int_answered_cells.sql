{#-
    The items that people have answered, by cell. Their rows are not handed over as the machine's, so a test must know
    what was taken out. A frame is read only where that can matter, or where some answers were not blind.
-#}
{% set plan_rows, frames = ref('labelcert_int_plan'), ref('labelcert_ledger_frames') %}
{% set answers = ref('labelcert_stg_answers') %}
{% set labelled %}
    select
        human_labels.*,
        requests.period as asked_in
    from {{ ref('labelcert_int_human_labels') }} as human_labels
    left join (
        select task, item_id, min(coalesce(item_period, period)) as period
        from {{ labelcert._last_build('labelcert_ledger_requests') }} as requests
        where answers_before = 0
        group by task, item_id
    ) as requests on human_labels.task = requests.task and human_labels.item_id = requests.item_id
{% endset %}
{% set worth_reading %}
    select frames.frame_id, frames.cuts, frames.ties
    from {{ frames }} as frames
    inner join (
        select task, asked_in, count(distinct item_id) as labelled_count from ({{ labelled }}) as labelled
        group by task, asked_in
    ) as counted on frames.task = counted.task
    where
        frames.frame_id in (select frame_id from {{ plan_rows }} where keeps_labels)
        and coalesce(counted.asked_in, frames.period) = frames.period
    group by frames.frame_id, frames.cuts, frames.ties, frames.item_count
    having 1000 * sum(counted.labelled_count) >= frames.item_count
    union distinct
    select frame_id, cuts, ties from {{ frames }}
    where
        frame_id in (select frame_id from {{ plan_rows }})
        and task in (select task from {{ answers }} where not is_blind)
{% endset %}
{% set read_frames = labelcert._rows(worth_reading) %}

with labelled as (
    {{ labelled }}
),

answers as (
    select * from {{ answers }}
),

vocabulary as (
    select * from {{ ref('labelcert_int_vocabulary') }}
),

panels as (
    select distinct
        frame_id,
        task,
        reading,
        annotators_per_item
    from {{ plan_rows }}
),

answered_ids as (
    select item_id from labelled
    union all
    select item_id from answers
),

answered_items as (
    select
        frame_id,
        item_id,
        label,
        {{ labelcert._cell_of(read_frames) }}
    from {{ ref('labelcert_ledger_frame_items') }}
    where {{ labelcert._is_one_of(read_frames) }} and item_id in (select answered_ids.item_id from answered_ids)
),

votes as (
    select
        answers.task,
        answers.item_id,
        vocabulary.label_key,
        count(distinct case when answers.is_blind then answers.annotator_id end) as blind,
        count(distinct case when not answers.is_blind then answers.annotator_id end) as non_blind
    from answers
    inner join vocabulary on answers.task = vocabulary.task and answers.label = vocabulary.spelling
    where
        vocabulary.label_key is not null
        and answers.task in (
            select seen.task from answers as seen
            where not seen.is_blind
        )
    group by answers.task, answers.item_id, vocabulary.label_key
),

compared as (
    select
        answered_items.*,
        panels.annotators_per_item,
        case when labelled.is_reference then labelled.label_key end as reference_key,
        coalesce(labelled.is_reference and labelled.asked_in is not null, false) as is_asked,
        labelled.item_id as labelled_item,
        coalesce(votes.blind, 0) as blind,
        coalesce(votes.non_blind, 0) as non_blind,
        case when votes.label_key = said.label_key then 1 else 0 end as agrees
    from answered_items
    inner join panels on answered_items.frame_id = panels.frame_id
    left join labelled
        on
            panels.task = labelled.task
            and panels.reading = labelled.reading
            and panels.annotators_per_item = labelled.annotators_per_item
            and answered_items.item_id = labelled.item_id
    left join vocabulary as said on panels.task = said.task and answered_items.label = said.spelling
    left join votes
        on panels.task = votes.task and answered_items.item_id = votes.item_id and said.label_key is not null
)

select
    frame_id,
    annotators_per_item,
    label,
    band,
    segment,
    weight_class,
    earlier_class,
    subgroup,
    reference_key,
    is_asked,
    count(distinct labelled_item) as item_count,
    cast(sum(blind) as bigint) as blind_answers,
    cast(sum(blind * agrees) as bigint) as blind_agreements,
    cast(sum(non_blind) as bigint) as non_blind_answers,
    cast(sum(non_blind * agrees) as bigint) as non_blind_agreements
from compared
group by
    frame_id, annotators_per_item, label, band, segment, weight_class, earlier_class, subgroup, reference_key, is_asked
