{#- The columns of one of the package's models, as its properties file declares them. -#}
{% macro _column_types(name) %}
    {% if not execute %}
        {{ return({}) }}
    {% endif %}
    {% set names = adapter.dispatch('_type_names', 'labelcert')() %}
    {% set types = {} %}
    {% for column in graph.nodes['model.labelcert.' ~ name].columns.values() %}
        {% do types.update({column.name: names.get(column.data_type, column.data_type)}) %}
    {% endfor %}
    {{ return(types) }}
{% endmacro %}
