{#- The predictions of new parts, without the items that the earlier parts of their frames hold. -#}
{% macro _not_yet_frozen(predictions, new_parts, frames) -%}
    {%- set late_parts = new_parts | selectattr('first_part') | list -%}
    {%- if not late_parts -%}
        {{ return(predictions) }}
    {%- endif -%}
    {%- set pairs -%}
        select frames.frame_id, late_parts.frame_id as late_part
        from {{ frames }} as frames
        inner join ({{ labelcert._values(late_parts, {'frame_id': 'bigint', 'first_part': 'bigint'}) }}) as late_parts
            on coalesce(frames.first_part, frames.frame_id) = late_parts.first_part
    {%- endset -%}

    select predictions.*
    from ({{ predictions }}) as predictions
    left join (
        select pairs.late_part, frame_items.item_id
        from {{ this }} as frame_items
        inner join ({{ pairs }}) as pairs on frame_items.frame_id = pairs.frame_id
        where {{ labelcert._is_one_of(labelcert._rows(pairs), 'frame_items.frame_id') }}
    ) as frozen on predictions.frame_id = frozen.late_part and predictions.item_id = frozen.item_id
    where frozen.item_id is null
{%- endmacro %}
