{#-
    Erase one item or one annotator from the ledgers, without giving any test a new chance to pass.

    The id and its random new name are saved in a table before any ledger changes. If the erase then fails, the next
    erase or build finishes it under that same name.
-#}
{% macro erase(item_id=none, annotator_id=none) %}
    {% if (item_id is none) == (annotator_id is none) %}
        {% do labelcert._refuse("erase takes one of item_id and annotator_id, such as --args \"{item_id: '007'}\"") %}
    {% endif %}
    {% for name in labelcert._ledger_names() if not labelcert._find(name) %}
        {% do labelcert._refuse('erase found no ' ~ name ~ '; run it with the target and vars of your builds') %}
    {% endfor %}
    {% set python, pending = labelcert._python(), labelcert._pending_erasure() %}
    {% do labelcert._hold_lock() %}
    {% do labelcert._check_seals(labelcert._ledger_names()) %}

    {% set column, id = ('annotator_id', annotator_id | string) if item_id is none else ('item_id', item_id | string) %}
    {% set done = labelcert._finish_erasing() | selectattr('id_column', 'eq', column) | selectattr('old_id', 'eq', id)
        | list %}
    {% if not done %}
        {% set found = [] %}
        {% for name in labelcert._ledger_names() if column in labelcert._column_types(name) %}
            {% do found.extend(python.rows(
                'select 1 as found from ' ~ labelcert._find(name) ~ ' where ' ~ column ~ ' = ' ~ python.literal(id)
                ~ ' limit 1'
            )) %}
        {% endfor %}
        {% if not found %}
            {% do labelcert._refuse(
                "no ledger holds the " ~ column ~ " '" ~ id ~ "', or it is erased already; quote an id such as '007'"
            ) %}
        {% endif %}

        {#- Tried on no rows first: an erase that the warehouse cannot do would stop every build. -#}
        {% set erasure = {'id_column': column, 'old_id': id, 'new_id': 'labelcert-erased-' ~ invocation_id} %}
        {% set saved = labelcert._values([erasure], dict.fromkeys(erasure, 'string')) %}
        {% do labelcert._execute(
            labelcert._erasing_statements(erasure, only_if='1 = 0') + ['create table ' ~ pending ~ ' as ' ~ saved]
        ) %}
        {#- On BigQuery nothing has listed the schema yet, and dbt would take this table for the only one in it. -#}
        {% do python.relations(pending.database, pending.schema) %}
        {% do adapter.cache_added(pending) %}
        {% do done.extend(labelcert._finish_erasing()) %}
    {% endif %}
    {% do log(
        "Renamed to " ~ done[0].new_id ~ " in the ledgers. Run `labelcert build` to clear the "
        ~ "tables that are made from them.", info=true
    ) %}
{% endmacro %}
