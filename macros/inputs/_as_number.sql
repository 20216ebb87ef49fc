{#- An input's column as a finite double. NaN, minus infinity, blank text and a missing column are NULL. -#}
{% macro _as_number(columns, name) -%}
    {%- set double, column = labelcert._type('double'), columns.get(name | lower) -%}
    {%- if not column -%}
        cast(null as {{ double }})
    {%- else -%}
        {%- set is_text = modules.re.match('varchar|text|string|char|bpchar', column.type) -%}
        {%- set value = "nullif(trim(" ~ column.name ~ "), '')" if is_text else column.name -%}
        {%- set number = 'cast(' ~ value ~ ' as ' ~ double ~ ')' -%}
        case
            when abs({{ number }}) <= cast(1e300 as {{ double }}) then {{ number }}
            when {{ number }} = cast('inf' as {{ double }}) then cast(1e300 as {{ double }})
        end
    {%- endif -%}
{%- endmacro %}
