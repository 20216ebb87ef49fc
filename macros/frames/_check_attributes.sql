{% macro _check_attributes(items, attributes, late_parts) %}
    {% set limits = labelcert._python().limits %}
    {% set findings %}
        with frames as (
            select
                frame_id,
                min(case when is_ambiguous then item_id end) as ambiguous_item,
                min(case
                    when weight is null or weight < 0 or weight > {{ limits.MAX_WEIGHT }} then item_id
                end) as unweighted_item,
                count(listed_item) as listed_count,
                min(item_id) as example_item,
                max(weight) as heaviest,
                count(distinct segment) as segment_count
            from ({{ items }}) as items
            group by frame_id
        ),

        judged as (
            select
                case
                    when listed_count = 0 then 'unlisted items'
                    when ambiguous_item is not null then 'ambiguous item'
                    {%- if attributes.weight %}
                    when unweighted_item is not null then 'bad weight'
                    when heaviest = 0 and not {{ labelcert._is_one_of(late_parts) }} then 'no weight'
                    {%- endif %}
                    when segment_count > {{ limits.MAX_SEGMENTS }} then 'too many segments'
                end as problem,
                coalesce(ambiguous_item, unweighted_item, example_item) as item_id,
                segment_count as row_count
            from frames
        )

        select * from judged where problem is not null
    {% endset %}
    {% do labelcert._refuse_any(findings, attributes) %}
{% endmacro %}
