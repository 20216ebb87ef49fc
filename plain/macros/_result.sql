{% macro _result(name) %}
    {{ return(source('labelcert', name)) }}
{% endmacro %}
