{#- The relation that an input var names, or none. Call it at the top of a model, so that dbt sees the `ref`. -#}
{% macro _input(name) %}
    {% set value = labelcert._var(name) %}
    {{ return((value | string | trim or none) if value is not none else none) }}
{% endmacro %}
