{#- Drop the caches and the intermediate tables, so that nothing reads one until a build has made it afresh. -#}
{% macro _drop_working_tables() %}
    {% set tables = [] %}
    {% for node in labelcert._models() if node.name.startswith(('labelcert_cache_', 'labelcert_int_')) %}
        {% do tables.append(labelcert._table_of(node.name)) %}
    {% endfor %}
    {#- A killed build may have left the rows that it was gathering. -#}
    {% for node in labelcert._models() if node.language == 'python' %}
        {% do tables.append(labelcert._table_of(node.name, '__rows')) %}
    {% endfor %}
    {#- Those of earlier releases hold item ids too. They lie beside the plan, under an alias like its own. -#}
    {% set plan = labelcert._table_of('labelcert_int_plan') %}
    {% for name in (
        'accepted_labels', 'anchoring', 'certificates', 'final_labels', 'gold', 'left_out_periods', 'open_requests',
        'pool', 'probabilities', 'problems', 'ranked_answers', 'reference_labels', 'results',
    ) %}
        {% do tables.append(plan.replace_path(identifier=plan.identifier | replace('int_plan', 'int_' ~ name))) %}
    {% endfor %}
    {% for table in tables %}
        {% set relation = load_cached_relation(table) %}
        {% if relation %}
            {% do labelcert._execute([labelcert._drop(relation)]) %}
            {% do adapter.cache_dropped(relation) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
