{#- The warehouse's name for string, bigint, double, decimal, boolean or timestamp. -#}
{% macro _type(name) %}
    {{ return(adapter.dispatch('_type_names', 'labelcert')().get(name, name)) }}
{% endmacro %}

{% macro default___type_names() %}
    {{ return({'decimal': 'numeric(38, 9)'}) }}
{% endmacro %}

{% macro postgres___type_names() %}
    {{ return({'string': 'text', 'double': 'double precision', 'decimal': 'numeric(38, 9)'}) }}
{% endmacro %}

{% macro bigquery___type_names() %}
    {{ return({'double': 'float64', 'decimal': 'numeric'}) }}
{% endmacro %}
