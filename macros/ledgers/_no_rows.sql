{#- An empty query with a model's columns. -#}
{% macro _no_rows(name) -%}
    {{ labelcert._values([], labelcert._column_types(name)) }}
{%- endmacro %}
