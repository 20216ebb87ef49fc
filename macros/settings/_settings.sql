{#- The checked settings, or nothing while parsing. labelcert.engine.settings holds their defaults. -#}
{% macro _settings() %}
    {% if not labelcert._is_running() and not labelcert._is_compiling() %}
        {{ return({}) }}
    {% endif %}
    {% set python, variables = labelcert._python(), {} %}
    {% for name in python.var_names %}
        {% do variables.update({name: labelcert._var(name)}) %}
    {% endfor %}
    {{ return(python.settings(variables)) }}
{% endmacro %}
