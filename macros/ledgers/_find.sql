{#- The table of one of the package's models if it exists, without an edge in the DAG. -#}
{% macro _find(name) %}
    {% if not labelcert._is_running() and not labelcert._is_compiling() %}
        {{ return(none) }}
    {% endif %}
    {% do labelcert._open_ledgers() %}
    {% set found = load_cached_relation(labelcert._table_of(name)) %}
    {% set is_cache = graph.nodes['model.labelcert.' ~ name].config.materialized == 'labelcert_cache' %}
    {{ return(none if found and is_cache and (flags.FULL_REFRESH or found.is_view) else found) }}
{% endmacro %}
