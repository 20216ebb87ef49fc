{#- Whether DuckDB has `try(...)` and `lambda`. -#}
{% macro _has_try() %}
    {{ return(labelcert._python().has_try) }}
{% endmacro %}
