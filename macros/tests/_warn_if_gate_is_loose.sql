{#- dbt holds a model's children back for a test only if everything that the test reads lies upstream of them. -#}
{% macro _warn_if_gate_is_loose(test_name, table) %}
    {% set upstream = [model.attached_node] if model.attached_node else [] %}
    {% for node_id in upstream if node_id in graph.nodes %}
        {#- The list grows as the loop walks it. -#}
        {% do upstream.extend(graph.nodes[node_id].depends_on.get('nodes', []) | reject('in', upstream) | list) %}
    {% endfor %}
    {% if upstream and 'model.labelcert.' ~ table not in upstream %}
        {% do exceptions.warn(
            "labelcert: " ~ model.attached_node ~ " does not lie downstream of " ~ table ~ ", so dbt will not hold "
            ~ "back its children when " ~ test_name ~ " fails. Add this line to it: "
            ~ "-- depends_on: {{ ref('" ~ table ~ "') }}"
        ) %}
    {% endif %}
{% endmacro %}
