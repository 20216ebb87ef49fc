{#- A small query's rows, for the SQL that depends on them. There are none outside a build, or in a dry run. -#}
{% macro _rows(sql) %}
    {% do labelcert._open_ledgers() %}
    {{ return(labelcert._python().rows(sql) if labelcert._is_running() and not labelcert._is_dry_run() else []) }}
{% endmacro %}
