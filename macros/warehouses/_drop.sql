{#- The statement that drops a table or view. dbt's own adds `cascade`, which Spark cannot parse. -#}
{% macro _drop(relation) %}
    {{ return(adapter.dispatch('_drop', 'labelcert')(relation)) }}
{% endmacro %}

{% macro default___drop(relation) -%}
    {{ get_drop_sql(relation) }}
{%- endmacro %}

{% macro spark___drop(relation) -%}
    drop {{ 'view' if relation.is_view else 'table' }} if exists {{ relation }}
{%- endmacro %}
