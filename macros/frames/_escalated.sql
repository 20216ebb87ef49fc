{#- A later tier's predictions for the items that the tier before left, or nothing until it has labelled them all. -#}
{% macro _escalated(predictions, parent_key, tiers) -%}
    {%- set joined -%}
        from ({{ labelcert._left_over(this, tiers) }}) as left_over
        left join ({{ predictions }}) as predictions on left_over.item_id = predictions.item_id
        where left_over.test_key = {{ labelcert._python().literal(parent_key) }}
    {%- endset -%}
    {%- set lacking = labelcert._rows('select 1 as found ' ~ joined ~ ' and predictions.item_id is null limit 1') -%}
    select predictions.*, left_over.segment, left_over.weight {{ joined }}{{ ' and 1 = 0' if lacking }}
{%- endmacro %}
