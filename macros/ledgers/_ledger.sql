{#- A ledger or cache as it stands, for a `from` clause. Reading it this way keeps the DAG free of cycles. -#}
{% macro _ledger(name) %}
    {{ return(labelcert._find(name) or '(' ~ labelcert._no_rows(name) ~ ')') }}
{% endmacro %}
