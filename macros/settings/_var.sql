{#- The one accessor for vars. As the root project, the package falls back on the demo's. -#}
{% macro _var(name) %}
    {% set value = var(name, none) %}
    {% if value is none and project_name == 'labelcert' and var('labelcert_predictions', none) is none %}
        {{ return(labelcert._demo_var(name)) }}
    {% endif %}
    {{ return(value) }}
{% endmacro %}
