{#- A ledger or cache as it stands, for a `from` clause. It has no rows before it exists. -#}
{% macro _ledger(name) %}
    {{ return(labelcert._find(name) or '(' ~ labelcert._no_rows(name) ~ ')') }}
{% endmacro %}
