{#- Whether `_skip_unless` has marked the current model's query as empty. -#}
{% macro _has_nothing_to_add() %}
    {{ return(labelcert._skip_unless([]) in compiled_code) }}
{% endmacro %}
