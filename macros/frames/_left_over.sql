{#-
    The items that each closed tier hands on: those that a cascade does not keep, and those that a rate has sampled.
    Before the ledger had `keeps_all`, a threshold below -1e300, the least confidence that is read, stood for it.
-#}
{% macro _left_over(frame_items, tiers) -%}
    select tiers.test_key, frame_items.item_id, frame_items.segment, frame_items.weight
    from {{ frame_items }} as frame_items
    inner join {{ tiers }} as tiers on frame_items.frame_id = tiers.frame_id and frame_items.label = tiers.spelling
    where not coalesce(tiers.keeps_all or tiers.threshold < -1e300 or frame_items.confidence >= tiers.threshold, false)
    union all
    select test_key, item_id, segment, weight from {{ tiers }} as tiers where item_id is not null
{%- endmacro %}
