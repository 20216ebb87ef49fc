{#-
    The items of new frames with `votes`, which has a digit for each helper or rival, the first one's lowest:

        0    no label            2      another label, or a rival's abstention
        1    the source's own    3 + n  the frame's n-th `vote_labels`, from 0, which goes before 1 and 2

    The base is 16, or what that list needs. A helper's repeated rows and versions count as the greatest of their
    numbers. A rival's rows that disagree count as no label.
-#}
{% macro _with_votes(items, attributes, frames, predictions, vocabulary) -%}
    {%- set voters = attributes.rivals or (attributes.helpers or []) | batch(1) | list -%}
    {%- if not voters -%}
        {{ return('select items.*, cast(null as bigint) as votes from (' ~ items ~ ') as items') }}
    {%- endif -%}
    {%- set literal, listed, bases = labelcert._python().literal, [], [] -%}
    {%- for frame in frames -%}
        {%- set keys = fromjson(frame.vote_labels) -%}
        {%- do bases.append(dict(frame, base=[16, 3 + keys | length] | max)) -%}
        {%- for key in keys -%}
            {%- do listed.append({'frame_id': frame.frame_id, 'label_key': key, 'digit': 2 + loop.index}) -%}
        {%- endfor -%}
    {%- endfor -%}
    {%- set numbered -%}
        select
            frames.frame_id, frames.task, frames.period, frames.base, vocabulary.spelling,
            case when vocabulary.label_key is null then 2 else coalesce(
                listed.digit,
                frames.base + dense_rank() over (partition by frames.frame_id order by vocabulary.label_key)
            ) end as label_number
        from (
            {{ labelcert._values(bases, {'frame_id': 'bigint', 'task': 'string', 'period': 'string', 'base': 'bigint'}) }}
        ) as frames
        inner join {{ vocabulary }} as vocabulary on frames.task = vocabulary.task
        left join (
            {{ labelcert._values(listed, {'frame_id': 'bigint', 'label_key': 'string', 'digit': 'bigint'}) }}
        ) as listed on frames.frame_id = listed.frame_id and vocabulary.label_key = listed.label_key
        {{ 'where vocabulary.label_key is not null' if not attributes.rivals }}
    {%- endset -%}

    select
        items.*,
        cast(0
        {%- for voter in voters %} + {{ 'coalesce(said.base, 0) * ' * loop.index0 }}case
            when said.voter_{{ loop.index }} is null then 0
            when said.voter_{{ loop.index }} < said.base then said.voter_{{ loop.index }}
            when said.voter_{{ loop.index }} = own.label_number then 1
            else 2
        end{% endfor %} as bigint) as votes
    from ({{ items }}) as items
    left join ({{ numbered }}) as own on items.frame_id = own.frame_id and items.label = own.spelling
    left join (
        select
            numbered.frame_id,
            numbered.base,
            predictions.item_id
            {%- for voter in voters %},
            {%- set number -%}
                case when predictions.source = {{ literal(voter[0]) }}
                    {%- if attributes.rivals %}
                    and predictions.model_version = {{ literal(voter[1]) }}
                    and predictions.prompt_version = {{ literal(voter[2]) }}
                    {%- endif %} then numbered.label_number end
            {%- endset %}
            {{ 'case when min(' ~ number ~ ') = max(' ~ number ~ ') then' if attributes.rivals }}
            max({{ number }}) {{ 'end' if attributes.rivals }} as voter_{{ loop.index }}
            {%- endfor %}
        from {{ predictions }} as predictions
        inner join ({{ numbered }}) as numbered
            on
                predictions.task = numbered.task
                and predictions.period = numbered.period
                and predictions.label = numbered.spelling
        where predictions.source in ({% for voter in voters %}{{ literal(voter[0]) }}{{ ', ' if not loop.last }}
            {%- endfor %})
        group by numbered.frame_id, numbered.base, predictions.item_id
    ) as said on items.frame_id = said.frame_id and items.item_id = said.item_id
{%- endmacro %}
