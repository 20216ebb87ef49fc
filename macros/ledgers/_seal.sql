{#- The statement that seals one ledger. -#}
{% macro _seal(name, relation) %}
    {{ return(labelcert._seal_all({name: relation})) }}
{% endmacro %}
