{#- DuckDB only: a JSON function of a value, or NULL if that is not JSON. -#}
{% macro _try_json(function, value, argument) -%}
    {%- if labelcert._has_try() -%}
        try({{ function }}({{ value }}, {{ argument }}))
    {%- else -%}
        {{ function }}(try_cast({{ value }} as json), {{ argument }})
    {%- endif -%}
{%- endmacro %}
