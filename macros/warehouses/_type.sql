{#- The warehouse's name for string, bigint, double, boolean or timestamp. -#}
{% macro _type(name) %}
    {{ return(adapter.dispatch('_type_names', 'labelcert')().get(name, name)) }}
{% endmacro %}

{% macro default___type_names() %}
    {{ return({}) }}
{% endmacro %}

{% macro postgres___type_names() %}
    {{ return({'string': 'text', 'double': 'double precision'}) }}
{% endmacro %}

{% macro bigquery___type_names() %}
    {{ return({'double': 'float64'}) }}
{% endmacro %}
