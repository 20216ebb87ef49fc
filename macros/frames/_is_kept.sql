{#- Whether a confidence clears the row of `rules` that it is joined with. -#}
{% macro _is_kept(confidence) -%}
    coalesce(rules.keeps_all or {{ confidence }} >= rules.threshold, false)
{%- endmacro %}
