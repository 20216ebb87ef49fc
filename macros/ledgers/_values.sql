{#- A query that returns the given rows. `types` maps each column to a name that `_type` knows. -#}
{% macro _values(rows, types) -%}
    {%- set native = {} -%}
    {%- for name, type in types.items() %}{% do native.update({name: labelcert._type(type)}) %}{% endfor -%}
    {%- if rows -%}
        {{ labelcert._python().selects(rows, native) | join('\nunion all\n') }}
    {%- else -%}
        select {% for name, type in native.items() %}cast(null as {{ type }}) as {{ name }}{{ ', ' if not loop.last }}
        {%- endfor %} limit 0
    {%- endif -%}
{%- endmacro %}
