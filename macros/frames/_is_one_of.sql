{#- A literal filter on frame_id, which lets the warehouse skip the blocks of other frames. -#}
{% macro _is_one_of(frames, column='frame_id') -%}
    {{ column ~ ' in (' ~ frames | map(attribute='frame_id') | unique | join(', ') ~ ')' if frames else '1 = 0' }}
{%- endmacro %}
