{#- The table of one of the package's models if it exists, without an edge in the DAG. -#}
{% macro _find(name) %}
    {% if not labelcert._is_running() %}
        {{ return(none) }}
    {% endif %}
    {% set node = graph.nodes['model.labelcert.' ~ name] %}
    {% if node.config.materialized == 'labelcert_cache' and flags.FULL_REFRESH %}
        {{ return(none) }}
    {% endif %}
    {{ return(adapter.get_relation(node.database, node.schema, node.alias)) }}
{% endmacro %}
