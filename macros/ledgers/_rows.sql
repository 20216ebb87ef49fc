{#- A small query's rows, for the SQL that depends on them. There are none while parsing, or in a dry run. -#}
{% macro _rows(sql) %}
    {% if labelcert._is_running() and not labelcert._is_dry_run() %}
        {% do labelcert._open_ledgers() %}
        {{ return(labelcert._python().rows(sql)) }}
    {% endif %}
    {{ return(labelcert._python().rows_if_allowed(sql) if labelcert._is_compiling() else []) }}
{% endmacro %}
