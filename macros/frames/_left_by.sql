{#- The items of an earlier tier's frame that its closed test does not keep. -#}
{% macro _left_by(test_key) -%}
    select frame_items.item_id
    from {{ this }} as frame_items
    inner join {{ labelcert._ledger('labelcert_ledger_tiers') }} as tiers
        on frame_items.frame_id = tiers.frame_id and frame_items.label = tiers.spelling
    where
        tiers.test_key = {{ labelcert._python().literal(test_key) }}
        and not {{ labelcert._is_kept('frame_items.confidence', 'tiers.threshold') }}
{%- endmacro %}
