{#- Predictions with the segment and weight that `attributes` asks of the items table, which it checks first. -#}
{% macro _with_attributes(predictions, attributes, items, slices, parts=[]) -%}
    {%- set string, double = labelcert._type('string'), labelcert._type('double') -%}
    {%- if not attributes.segment_by and not attributes.weight -%}
        select predictions.*, cast(null as {{ string }}) as segment, cast(null as {{ double }}) as weight
        from ({{ predictions }}) as predictions
    {%- else -%}
        {%- set needed = attributes.segment_by + ([attributes.weight] if attributes.weight else []) -%}
        {%- set numbers = {attributes.weight: 'double'} if attributes.weight else {} -%}
        {%- set columns = labelcert._columns('labelcert_items', items, ['item_id'] + needed, numbers) -%}
        {%- set keys = labelcert._item_keys(columns, slices) -%}
        {%- set segment -%}
            {%- for name in attributes.segment_by -%}
                {{ labelcert._python().literal((', ' if not loop.first else '') ~ name ~ '=') }}
                || coalesce({{ labelcert._as_text(columns, name) }}, '(null)'){{ ' || ' if not loop.last }}
            {%- else -%}
                cast(null as {{ string }})
            {%- endfor -%}
        {%- endset -%}
        {%- set joined -%}
            select
                predictions.*,
                {{ "coalesce(items.segment, '(not in the items table)')" if attributes.segment_by
                    else 'items.segment' }} as segment,
                items.weight,
                items.is_ambiguous,
                items.item_id as listed_item
            from ({{ predictions }}) as predictions
            left join (
                select
                    {{ keys | join(', ') }},
                    min(segment) as segment,
                    min(weight) as weight,
                    min(segment) <> max(segment) or min(weight) <> max(weight) as is_ambiguous
                from (
                    select
                        {% for key, value in keys.items() %}{{ value }} as {{ key }}, {% endfor %}
                        {{ segment }} as segment,
                        {{ labelcert._as_number(columns, attributes.weight or '') }} as weight
                    from {{ items }}
                ) as item_rows
                group by {{ keys | join(', ') }}
            ) as items
                {%- for key in keys %}
                {{ 'on' if loop.first else 'and' }} predictions.{{ key }} = items.{{ key }}
                {%- endfor %}
        {%- endset -%}
        {%- do labelcert._check_attributes(joined, attributes, parts | selectattr('first_part') | list) -%}
        select frame_id, salt, task, period, source, item_id, label, confidence, segment, weight
        from ({{ joined }}) as joined
    {%- endif -%}
{%- endmacro %}
