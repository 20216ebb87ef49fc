{#- Whether SQL is being compiled without being run. It then reads what a build would, as far as the tables exist. -#}
{% macro _is_compiling() %}
    {{ return(
        flags.WHICH in ('compile', 'generate') and flags.INTROSPECT and labelcert._has_predictions()
        and adapter.labelcert is defined
    ) }}
{% endmacro %}
