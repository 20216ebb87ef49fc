{#-
    The format of each ledger, or none where it has no seal yet. Stops if one holds fewer rows than its last seal
    records, has lost its seals, or is in a newer format.
-#}
{% macro _formats(names) %}
    {% set hint = ". Restore all the ledgers from one backup: going on would spend the error budget twice." %}
    {% set ledgers = labelcert._python().rows(labelcert._row_counts(labelcert._ledgers(names))) %}
    {% for found in ledgers %}
        {% if found.sealed_count is none %}
            {% if found.row_count %}
                {% do labelcert._refuse(
                    "labelcert_ledger_seals was dropped or emptied, but " ~ found.ledger ~ " remains" ~ hint
                ) %}
            {% endif %}
        {% elif found.format_version > labelcert._format_version() %}
            {% do labelcert._refuse(
                found.ledger ~ " is in format " ~ found.format_version ~ ", and this release reads format "
                ~ labelcert._format_version() ~ "; upgrade labelcert to the release that wrote it"
            ) %}
        {% elif found.row_count < found.sealed_count %}
            {% do labelcert._refuse(
                found.ledger ~ " was dropped or lost rows: it has " ~ found.row_count ~ " of " ~ found.sealed_count
                ~ hint
            ) %}
        {% endif %}
    {% endfor %}
    {{ return(ledgers | map(attribute='format_version') | list) }}
{% endmacro %}
