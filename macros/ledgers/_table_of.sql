{#-
    Where this target keeps one of the package's models, whether or not it is there. With `dbt_created`, dbt's cache
    finds it in any case, as Snowflake needs.
-#}
{% macro _table_of(name, suffix='') %}
    {% set node = graph.nodes['model.labelcert.' ~ name] %}
    {{ return(api.Relation.create(node.database, node.schema, node.alias ~ suffix, type='table', dbt_created=true)) }}
{% endmacro %}
