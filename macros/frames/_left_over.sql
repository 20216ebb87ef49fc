{#-
    The items that each closed tier of a cascade does not keep. Before the ledger had `keeps_all`, a threshold below
    -1e300, the least confidence that is read, stood for it.
-#}
{% macro _left_over(frame_items, tiers) -%}
    select tiers.test_key, frame_items.item_id
    from {{ frame_items }} as frame_items
    inner join {{ tiers }} as tiers on frame_items.frame_id = tiers.frame_id and frame_items.label = tiers.spelling
    where not coalesce(tiers.keeps_all or tiers.threshold < -1e300 or frame_items.confidence >= tiers.threshold, false)
{%- endmacro %}
