{#- The package's models. dbt 1.12 copies each node that is read, so the project's own are told apart by their ids. -#}
{% macro _models() %}
    {% set models = [] %}
    {% for id in graph.nodes if id.startswith('model.labelcert.') %}
        {% do models.append(graph.nodes[id]) %}
    {% endfor %}
    {{ return(models) }}
{% endmacro %}
