{#-
    Keep other writers out until this dbt command ends. dbt listed the tables before that, and another build may have
    made or dropped some since. A ledger that was taken for missing would be replaced, so they are listed again.
-#}
{% macro _hold_lock() %}
    {% set python, seals = labelcert._python(), labelcert._table_of('labelcert_ledger_seals') %}
    {% if not python.hold_lock(seals.schema, seals.database) %}
        {{ return('') }}
    {% endif %}
    {% set tables = [labelcert._pending_erasure()] %}
    {% for node in labelcert._models() %}
        {% do tables.append(labelcert._table_of(node.name)) %}
    {% endfor %}
    {% do python.list_again(tables) %}
{% endmacro %}
