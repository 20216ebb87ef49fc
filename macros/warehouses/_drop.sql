{#- The statement that drops a table. dbt's own adds `cascade`, which Spark cannot parse. -#}
{% macro _drop(relation) %}
    {{ return(adapter.dispatch('_drop', 'labelcert')(relation)) }}
{% endmacro %}

{% macro default___drop(relation) -%}
    {{ get_drop_sql(relation) }}
{%- endmacro %}

{% macro spark___drop(relation) -%}
    drop table if exists {{ relation }}
{%- endmacro %}
