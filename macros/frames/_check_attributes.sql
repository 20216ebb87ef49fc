{% macro _check_attributes(items, attributes) %}
    {% set most_segments = 5000 %}
    {% set findings %}
        select
            min(case when is_ambiguous then item_id end) as ambiguous_item,
            min(case when weight is null or weight < 0 or weight > 1e18 then item_id end) as unweighted_item,
            count(listed_item) as listed_count,
            min(item_id) as example_item,
            max(weight) as heaviest,
            count(distinct segment) as segment_count
        from ({{ items }}) as items
        group by frame_id
    {% endset %}
    {% for found in labelcert._rows(findings) %}
        {% if not found.listed_count %}
            {% do labelcert._refuse(
                "labelcert_items has none of a period's items, such as '" ~ found.example_item
                ~ "'; give it the same item_id, task and period as the predictions"
            ) %}
        {% elif found.ambiguous_item is not none %}
            {% do labelcert._refuse(
                "labelcert_items has rows for item '" ~ found.ambiguous_item
                ~ "' that differ in their segment or weight; keep one row for each item"
            ) %}
        {% elif attributes.weight and found.unweighted_item is not none %}
            {% do labelcert._refuse(
                "labelcert_items gives item '" ~ found.unweighted_item ~ "' a weight (" ~ attributes.weight
                ~ ") that is missing, NULL, negative or over 1e18; give every item a weight of 0 or more"
            ) %}
        {% elif attributes.weight and found.heaviest == 0 %}
            {% do labelcert._refuse(
                "labelcert_items gives every item of a period a weight (" ~ attributes.weight
                ~ ") of 0, so it has no rate; correct the weights, or leave the period out"
            ) %}
        {% elif found.segment_count > most_segments %}
            {% do labelcert._refuse(
                "segment_by " ~ attributes.segment_by ~ " gives " ~ found.segment_count
                ~ " segments in labelcert_items, and the limit is " ~ most_segments
                ~ "; use fewer columns, or group their rare values"
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
