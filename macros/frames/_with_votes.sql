{#-
    The items of new frames with `votes`, which has a hexadecimal digit for each helper, the first one's lowest:

        0    no label            2      another label
        1    the source's own    3 + n  the frame's n-th `vote_labels`, from 0, which goes before 1 and 2

    A helper's repeated rows and versions count as the greatest of their numbers.
-#}
{% macro _with_votes(items, helpers, frames, predictions, vocabulary) -%}
    {%- if not helpers -%}
        {{ return('select items.*, cast(null as bigint) as votes from (' ~ items ~ ') as items') }}
    {%- endif -%}
    {%- set python, listed = labelcert._python(), [] -%}
    {%- for frame in frames %}{% for key in fromjson(frame.vote_labels) -%}
        {%- do listed.append({'frame_id': frame.frame_id, 'label_key': key, 'digit': 2 + loop.index}) -%}
    {%- endfor %}{% endfor -%}
    {%- set numbered -%}
        select
            frames.frame_id, frames.task, frames.period, vocabulary.spelling,
            coalesce(
                listed.digit, 15 + dense_rank() over (partition by frames.frame_id order by vocabulary.label_key)
            ) as label_number
        from ({{ labelcert._values(frames, {'frame_id': 'bigint', 'task': 'string', 'period': 'string'}) }}) as frames
        inner join {{ vocabulary }} as vocabulary on frames.task = vocabulary.task
        left join (
            {{ labelcert._values(listed, {'frame_id': 'bigint', 'label_key': 'string', 'digit': 'bigint'}) }}
        ) as listed on frames.frame_id = listed.frame_id and vocabulary.label_key = listed.label_key
        where vocabulary.label_key is not null
    {%- endset -%}

    select
        items.*,
        cast(0
            {%- for helper in helpers %} + {{ 16 ** loop.index0 }} * cast(case
            when said.helper_{{ loop.index }} is null then 0
            when said.helper_{{ loop.index }} < 16 then said.helper_{{ loop.index }}
            when said.helper_{{ loop.index }} = own.label_number then 1
            else 2
        end as bigint){% endfor %} as bigint) as votes
    from ({{ items }}) as items
    left join ({{ numbered }}) as own on items.frame_id = own.frame_id and items.label = own.spelling
    left join (
        select
            numbered.frame_id,
            predictions.item_id
            {%- for helper in helpers %},
            max(case when predictions.source = {{ python.literal(helper) }} then numbered.label_number end)
                as helper_{{ loop.index }}
            {%- endfor %}
        from {{ predictions }} as predictions
        inner join ({{ numbered }}) as numbered
            on
                predictions.task = numbered.task
                and predictions.period = numbered.period
                and predictions.label = numbered.spelling
        where predictions.source in ({% for helper in helpers %}{{ python.literal(helper) }}{{ ', ' if not loop.last }}
            {%- endfor %})
        group by numbered.frame_id, predictions.item_id
    ) as said on items.frame_id = said.frame_id and items.item_id = said.item_id
{%- endmacro %}
