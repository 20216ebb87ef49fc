{#- dbt-duckdb's or dbt-postgres's statement that creates a table or view, with the `or replace` that they leave out. -#}
{% macro _or_replace(create) %}
    {{ return(modules.re.sub('(?m)^ *create +(?=table|view)', 'create or replace ', create, count=1)) }}
{% endmacro %}
