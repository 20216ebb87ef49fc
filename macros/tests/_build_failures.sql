{#- Further rows for a gate's failures. There are none where the same dbt run builds the results. -#}
{% macro _build_failures(beside) -%}
{%- endmacro %}
