{#- dbt holds a model's children back for a test only if everything that the test reads lies upstream of them. -#}
{% macro _warn_if_gate_is_loose(test_name, table) %}
    {% set tested = model.get('attached_node') %}
    {% set walk = namespace(seen=[], newest=[tested]) %}
    {% for _ in range(500 if tested else 0) %}
        {% set parents = [] %}
        {% for node_id in walk.newest if node_id in graph.nodes %}
            {% do parents.extend(graph.nodes[node_id].depends_on.get('nodes', [])) %}
        {% endfor %}
        {% set walk.seen = walk.seen + walk.newest if walk.newest else walk.seen %}
        {% set walk.newest = parents | unique | reject('in', walk.seen) | list %}
    {% endfor %}
    {% set as_source = 'source.labelcert.labelcert.' ~ table %}
    {% if tested and 'model.labelcert.' ~ table not in walk.seen and as_source not in walk.seen %}
        {% set named = ("source('labelcert', '" if as_source in graph.sources else "ref('") ~ table ~ "')" %}
        {% do exceptions.warn(
            "labelcert: " ~ tested ~ " does not lie downstream of " ~ table ~ ", so dbt will not hold back its "
            ~ "children when " ~ test_name ~ " fails. Add this line to it: -- depends_on: {{ " ~ named ~ " }}"
        ) %}
    {% endif %}
{% endmacro %}
