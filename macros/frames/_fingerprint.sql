{#- An aggregate that changes when any prediction does. Sums of parts add up to the whole. -#}
{% macro _fingerprint() -%}
    cast(sum(mod({{ labelcert._quick_hash(['item_id', 'label'], 'confidence') }}, 2147483647)) as bigint)
{%- endmacro %}
