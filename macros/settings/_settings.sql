{#- The checked settings. labelcert.engine.settings holds their defaults. -#}
{% macro _settings() %}
    {% set python = labelcert._python() %}
    {% set variables = {} %}
    {% for name in python.var_names %}
        {% do variables.update({name: labelcert._var(name)}) %}
    {% endfor %}
    {{ return(python.settings(variables)) }}
{% endmacro %}
