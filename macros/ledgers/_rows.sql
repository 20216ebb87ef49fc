{#-
    A small query's rows, for the SQL that depends on them. There are none while parsing, or in a dry run. With `once`,
    a build sends the query only the first time.
-#}
{% macro _rows(sql, once=false) %}
    {% if labelcert._is_running() and not labelcert._is_dry_run() %}
        {% do labelcert._open_ledgers() %}
        {{ return(labelcert._python().rows_once(sql, invocation_id) if once else labelcert._python().rows(sql)) }}
    {% endif %}
    {{ return(labelcert._python().rows_if_allowed(sql) if labelcert._is_compiling() else []) }}
{% endmacro %}
