{#- This package asks for DuckDB 1.4 or later. -#}
{% macro _has_try() %}
    {{ return(true) }}
{% endmacro %}
