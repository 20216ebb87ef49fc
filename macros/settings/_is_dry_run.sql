{#- Whether this build sees only a part of its inputs, and so must not add to a ledger. -#}
{% macro _is_dry_run() %}
    {{ return(true if flags.EMPTY or invocation_args_dict.get('sample') else false) }}
{% endmacro %}
