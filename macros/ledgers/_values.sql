{#- A query that returns the given rows. `types` maps each column to a name that `_type` knows. -#}
{% macro _values(rows, types) -%}
    {%- set native = {} -%}
    {%- for name, type in types.items() %}{% do native.update({name: labelcert._type(type)}) %}{% endfor -%}
    {{ labelcert._python().selects(rows, native) | join('\nunion all\n') }}
{%- endmacro %}
