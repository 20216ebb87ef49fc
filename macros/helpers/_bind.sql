{#- What stands for a value in later expressions, so that it is worked out once. `steps` collects the definitions. -#}
{% macro _bind(sql, steps, name, value, type=none) %}
    {% do steps.append(['labelcert_' ~ name, value]) %}
    {% set is_cast = type and sql.is_variant %}
    {{ return('cast(labelcert_' ~ name ~ ' as ' ~ type ~ ')' if is_cast else 'labelcert_' ~ name) }}
{% endmacro %}
