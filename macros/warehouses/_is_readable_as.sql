{#- Whether some text can be cast to `double` or `timestamp`. -#}
{% macro _is_readable_as(text, type) %}
    {{ return(adapter.dispatch('_is_readable_as', 'labelcert')(text, type)) }}
{% endmacro %}

{% macro default___is_readable_as(text, type) -%}
    try_cast({{ text }} as {{ labelcert._type(type) }}) is not null
{%- endmacro %}

{% macro postgres___is_readable_as(text, type) -%}
    {{ text }} ~* '^{{ {
        'double': '[-+]?(([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]+)?|nan|inf|infinity)$',
        'timestamp': '[0-9]{4}-[0-9]{2}-[0-9]{2}',
    }[type] }}'
{%- endmacro %}

{% macro bigquery___is_readable_as(text, type) -%}
    safe_cast({{ text }} as {{ labelcert._type(type) }}) is not null
{%- endmacro %}
