{#- For writers other than a build: stop unless the ledgers are whole, this target's own, and in today's format. -#}
{% macro _check_seals(names) %}
    {% for name in ['labelcert_ledger_seals'] + names %}
        {% set found = labelcert._find(name) %}
        {% if found and found.is_view %}
            {% do labelcert._refuse(
                found ~ " is a view, as `dbt clone` leaves it, and a write would reach the other target; "
                ~ "run `labelcert build` first, which makes a copy"
            ) %}
        {% endif %}
    {% endfor %}
    {% if labelcert._formats(names) | reject('equalto', labelcert._format_version()) | list %}
        {% do labelcert._refuse_unmigrated() %}
    {% endif %}
{% endmacro %}
