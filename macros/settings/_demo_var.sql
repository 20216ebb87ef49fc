{% macro _demo_var(name) %}
    {{ return(none) }}
{% endmacro %}
