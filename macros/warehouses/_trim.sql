{#- Text without the given characters at either end, or else without spaces, tabs and line breaks. -#}
{% macro _trim(text, characters=none) %}
    {% set blanks = 'chr(32) || chr(9) || chr(10) || chr(13)' %}
    {% set listed = labelcert._literal(characters | join) if characters else blanks %}
    {{ return(adapter.dispatch('_trim', 'labelcert')(text, listed)) }}
{% endmacro %}

{% macro default___trim(text, characters) -%}
    trim({{ text }}, {{ characters }})
{%- endmacro %}

{% macro spark___trim(text, characters) -%}
    btrim({{ text }}, {{ characters }})
{%- endmacro %}
