{#- Before ledgers are started, stop if this target seems to have had some. New ones would count the looks from 1. -#}
{% macro _check_target_is_new() %}
    {% if labelcert._var('labelcert_new_ledgers') | string | lower == 'true' %}
        {{ return('') }}
    {% endif %}
    {% set seals = labelcert._table_of('labelcert_ledger_seals') %}
    {% set otherwise = "build once with `--vars '{labelcert_new_ledgers: true}'`, which starts again at look 1" %}
    {% for found in labelcert._seals_elsewhere() %}
        {% do labelcert._refuse(
            "there are no ledgers at " ~ seals ~ ", but there are at " ~ found ~ ". If an alias or a schema has "
            ~ "changed, change it back, or move all nine ledgers to their new names. If those are another target's, "
            ~ "or to start over, " ~ otherwise
        ) %}
    {% endfor %}
    {#- A run without the vars empties the first, and a migration drops the second. -#}
    {% for name in ('labelcert_certificates', 'labelcert_int_decisions') %}
        {% set found = labelcert._find(name) %}
        {% if found and not found.is_view and labelcert._python().rows('select 1 as one from ' ~ found ~ ' limit 1') %}
            {% do labelcert._refuse(
                "the ledgers were dropped or emptied, but " ~ found ~ " holds results that rest on them. Restore all "
                ~ "nine ledgers from one backup: going on would spend the error budget twice. To start over, "
                ~ otherwise
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
