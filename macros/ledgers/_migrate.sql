{#-
    Bring the ledgers from any earlier format, or from nothing, to today's. A format only ever adds columns in which
    NULL keeps the old meaning, so no row changes. Each step can be repeated, and the seals come last, so the next build
    finishes what a killed one began.
-#}
{% macro _migrate() %}
    {#- Any other selection could not make the working tables again. -#}
    {% if 'model.labelcert.labelcert_ledger_seals' not in selected_resources %}
        {% do labelcert._refuse_unmigrated() %}
    {% endif %}
    {% do labelcert._drop_working_tables() %}

    {% set statements = [] %}
    {% for name in ['labelcert_ledger_seals'] + labelcert._ledger_names() if labelcert._find(name) %}
        {% set table = labelcert._find(name) %}
        {% set present = adapter.get_column_schema_from_query('select * from ' ~ table ~ ' where 1 = 0 limit 0')
            | map(attribute='name') | map('lower') | list %}
        {% for column, type in labelcert._column_types(name).items() if column not in present %}
            {% do statements.append('alter table ' ~ table ~ ' add column ' ~ column ~ ' ' ~ type) %}
        {% endfor %}
    {% endfor %}
    {% do labelcert._execute(statements) %}

    {% if not labelcert._find('labelcert_ledger_seals') %}
        {% set table = labelcert._table_of('labelcert_ledger_seals') %}
        {% do labelcert._execute([create_table_as(false, table, labelcert._no_rows('labelcert_ledger_seals'))]) %}
        {% do adapter.cache_added(table) %}
    {% endif %}
    {#- A ledger is sealed before it exists, since rows without a seal mean that the seals were lost. -#}
    {% do labelcert._execute([labelcert._seal_all(labelcert._ledgers(labelcert._ledger_names()))]) %}
{% endmacro %}
