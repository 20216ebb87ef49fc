{#- The format of the ledgers, and of the order that their samples rest on. -#}
{% macro _format_version() %}
    {{ return(5) }}
{% endmacro %}
