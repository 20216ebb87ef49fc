{#-
    A label in lower case, without the emphasis, quotes and full stop around it: SQL's rough twin of `label_key`.
    Only a label that starts with such a mark loses any, so `A*` stays.
-#}
{% macro _comparable(label) -%}
    {%- set marks = ['*', '"', '`', "'"] -%}
    lower(coalesce(nullif(
        case
            when left({{ label }}, 1) in ({% for mark in marks %}{{ labelcert._literal(mark) }}{{ ', ' if not loop.last }}{% endfor %})
                then {{ labelcert._trim(label, marks + ['.']) }}
            when right({{ label }}, 1) = '.' then left({{ label }}, length({{ label }}) - 1)
        end,
        ''
    ), {{ label }}))
{%- endmacro %}
