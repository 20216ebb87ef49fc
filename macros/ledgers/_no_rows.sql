{#- An empty query with a model's columns. -#}
{% macro _no_rows(name) -%}
    {%- if execute -%}
        select
            {%- for column, type in labelcert._column_types(name).items() %}
            cast(null as {{ type }}) as {{ column }}{{ ',' if not loop.last }}
            {%- endfor %}
        limit 0
    {%- endif -%}
{%- endmacro %}
