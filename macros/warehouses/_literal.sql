{#-
    Text as a SQL literal, for the macros that must work without the Python package. Its twin is
    dbt_labelcert.literals.literal.
-#}
{% macro _literal(value) %}
    {{ return("'" ~ adapter.dispatch('_escaped', 'labelcert')(value | string) ~ "'") }}
{% endmacro %}

{% macro default___escaped(text) %}
    {{ return(text.replace("'", "''")) }}
{% endmacro %}

{% macro _backslashed(text) %}
    {{ return(text.replace('\\', '\\\\').replace("'", "\\'").replace('\n', '\\n').replace('\r', '\\r')) }}
{% endmacro %}

{% macro snowflake___escaped(text) %}
    {{ return(labelcert._backslashed(text)) }}
{% endmacro %}

{% macro bigquery___escaped(text) %}
    {{ return(labelcert._backslashed(text)) }}
{% endmacro %}

{#- Spark substitutes a dollar sign and braces even inside a string. -#}
{% macro spark___escaped(text) %}
    {{ return(labelcert._backslashed(text).replace('${', '$\\u007b')) }}
{% endmacro %}
