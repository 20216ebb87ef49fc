{#- Drop the caches and the intermediate tables, so that nothing reads one until a build has made it afresh. -#}
{% macro _drop_working_tables() %}
    {% set found = [] %}
    {% for node in graph.nodes.values()
        if node.unique_id.startswith(('model.labelcert.labelcert_cache_', 'model.labelcert.labelcert_int_')) %}
        {% do found.append(load_cached_relation(labelcert._table_of(node.name))) %}
    {% endfor %}
    {% for relation in found | select %}
        {% do labelcert._execute([labelcert._drop(relation)]) %}
        {% do adapter.cache_dropped(relation) %}
    {% endfor %}
{% endmacro %}
