{#- Whether models are being built. `dbt compile` and `dbt docs generate` must work on an empty warehouse. -#}
{% macro _is_running() %}
    {{ return(labelcert._has_predictions() and flags.WHICH in ('build', 'run', 'retry', 'run-operation')) }}
{% endmacro %}
