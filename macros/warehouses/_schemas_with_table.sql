{#- In lower case, the target database's schemas that hold a table with `part` in its name, where one query can tell. -#}
{% macro _schemas_with_table(part) %}
    {{ return(adapter.dispatch('_schemas_with_table', 'labelcert')(part)) }}
{% endmacro %}

{% macro default___schemas_with_table(part) %}
    {% set found = labelcert._python().rows_if_allowed(
        'select lower(table_schema) as schema_name from information_schema.tables '
        ~ "where lower(table_name) like '%" ~ part ~ "%'"
    ) %}
    {{ return(found | map(attribute='schema_name') | list) }}
{% endmacro %}

{% macro spark___schemas_with_table(part) %}
    {{ return([]) }}
{% endmacro %}

{% macro bigquery___schemas_with_table(part) %}
    {{ return([]) }}
{% endmacro %}
