{#-
    Give this target its own copy of each ledger that it only borrows: by `--defer`, or as a view from `dbt clone`.
    The other target may be building. So the seals come first, since a ledger may exceed its seal but not fall short,
    and then the ledgers from the last that a build writes to the first.
-#}
{% macro _copy_borrowed_ledgers() %}
    {% for name in ['labelcert_ledger_seals'] + labelcert._ledger_names() | reverse | list %}
        {% set table, found = labelcert._table_of(name), labelcert._find(name) %}
        {% set deferred = graph.nodes['model.labelcert.' ~ name].get('defer_relation') %}
        {% if found and found.is_view %}
            {% set copy = labelcert._table_of(name, '__copy') %}
            {% do labelcert._execute([
                'create table ' ~ copy ~ ' as select * from ' ~ found,
                labelcert._drop(found),
                'alter table ' ~ copy ~ ' rename to ' ~ table.include(database=false, schema=false),
            ]) %}
            {% do adapter.cache_dropped(found) %}
            {% do adapter.cache_added(table) %}
        {% elif deferred and not found %}
            {% set source = adapter.get_relation(deferred.database, deferred.schema, deferred.alias) %}
            {% if source %}
                {% do labelcert._execute(['create table ' ~ table ~ ' as select * from ' ~ source]) %}
                {% do adapter.cache_added(table) %}
            {% endif %}
        {% endif %}
    {% endfor %}
{% endmacro %}
