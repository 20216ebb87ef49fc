{#- Whether a confidence clears a threshold. A NULL threshold keeps nothing, and -1e301 keeps everything. -#}
{% macro _is_kept(confidence, threshold) -%}
    coalesce(coalesce({{ confidence }}, -1e301) >= {{ threshold }}, false)
{%- endmacro %}
