{% macro _refuse(message) %}
    {% do exceptions.raise_compiler_error('labelcert: ' ~ message) %}
{% endmacro %}
