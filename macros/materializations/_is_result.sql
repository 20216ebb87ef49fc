{#- Whether the current model is one that users read. -#}
{% macro _is_result() %}
    {{ return('results' in model.fqn) }}
{% endmacro %}
