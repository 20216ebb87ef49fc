{#-
    The items of new frames, each with `earlier_answers`: NULL if nobody has answered it, and otherwise the number of
    people who have done so blind.

    A frame that keeps an earlier frame's order marks only what that frame marked. What was answered since depends on
    the order, so setting it apart would bias the sample.
-#}
{% macro _with_earlier_answers(new_items, frames, blind_answers, live_answers, vocabulary) -%}
    {%- set any_answer = 'select item_id from ' ~ blind_answers ~ ' union all select item_id from ' ~ live_answers -%}
    {%- if not frames or not labelcert._rows('select 1 as found from (' ~ any_answer ~ ') as answers limit 1') -%}
        {{ return('select new_items.*, cast(null as bigint) as earlier_answers from ' ~ new_items) }}
    {%- endif -%}
    {%- set frame_rows = labelcert._values(
        frames, {'frame_id': 'bigint', 'task': 'string', 'reading': 'string', 'donor_id': 'bigint'}
    ) -%}
    {%- set donors = frames | selectattr('donor_id') | map(attribute='donor_id') | list -%}

    select
        new_items.*,
        case
            when frames.donor_id is null then answered.blind_answers
            {%- if donors %}
            when answered.blind_answers <= donors.earlier_answers then answered.blind_answers
            when answered.blind_answers > donors.earlier_answers then donors.earlier_answers
            {%- endif %}
        end as earlier_answers
    from {{ new_items }}
    inner join ({{ frame_rows }}) as frames on new_items.frame_id = frames.frame_id
    left join (
        select task, reading, item_id, count(annotator_id) as blind_answers
        from (
            select task, reading, item_id, annotator_id from {{ blind_answers }} where answer_rank is not null
            union all
            select answers.task, readings.reading, answers.item_id, null as annotator_id
            from {{ live_answers }} as answers
            inner join {{ vocabulary }} as vocabulary
                on answers.task = vocabulary.task and answers.label = vocabulary.spelling
            inner join (select distinct task, reading from ({{ frame_rows }}) as frames) as readings
                on answers.task = readings.task
            where vocabulary.label_key is not null and not {{ labelcert._is_left_out('answers.annotator_id') }}
        ) as every_answer
        group by task, reading, item_id
    ) as answered
        on frames.task = answered.task and frames.reading = answered.reading and new_items.item_id = answered.item_id
    {%- if donors %}
    left join (
        select * from {{ this }} where frame_id in ({{ donors | join(', ') }}) and earlier_answers is not null
    ) as donors on frames.donor_id = donors.frame_id and new_items.item_id = donors.item_id
    {%- endif %}
{%- endmacro %}
