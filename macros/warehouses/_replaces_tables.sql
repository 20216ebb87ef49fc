{#- Whether `create_table_as` takes the place of an existing table, so that readers never find it missing. -#}
{% macro _replaces_tables() %}
    {{ return(adapter.type() in ('snowflake', 'bigquery')) }}
{% endmacro %}
