{#- dbt holds a model's children back for a test only if everything that the test reads lies upstream of them. -#}
{% macro _warn_if_gate_is_loose() %}
    {% set certificates = 'model.labelcert.labelcert_certificates' %}
    {% set upstream = [model.attached_node] if model.attached_node else [] %}
    {% for node_id in upstream if node_id in graph.nodes %}
        {#- The list grows as the loop walks it. -#}
        {% do upstream.extend(graph.nodes[node_id].depends_on.get('nodes', []) | reject('in', upstream) | list) %}
    {% endfor %}
    {% if upstream and certificates not in upstream %}
        {% do exceptions.warn(
            "labelcert: " ~ model.attached_node ~ " reads no labelcert table, so dbt will not hold back what lies "
            ~ "downstream when is_certified fails. Add this line to it: "
            ~ "-- depends_on: {{ ref('labelcert_certificates') }}"
        ) %}
    {% endif %}
{% endmacro %}
