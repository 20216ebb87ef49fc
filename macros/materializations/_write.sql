{#-
    The body of the materializations that write a table: add the model's rows to it. `replace` starts the table afresh,
    and `is_sealed` records its row count.
-#}
{% macro _write(replace, is_sealed) %}
    {% if not labelcert._has_predictions() %}
        {{ return(labelcert._leave_alone()) }}
    {% endif %}
    {% set relation = this.incorporate(type='table') %}
    {% do labelcert._open_ledgers() %}
    {% set existing = load_cached_relation(this) %}
    {% set selects = labelcert._model_selects() %}

    {#- A view is what `dbt clone` leaves, and a write would pass through it to the other target. -#}
    {% set is_created = replace or not existing or existing.is_view %}
    {% if is_created %}
        {% set statements = labelcert._replacing_statements(relation, existing, selects) %}
    {% else %}
        {% set statements = labelcert._inserts(relation, selects) %}
    {% endif %}
    {% if selects %}
        {% do statements.append(labelcert._analyze(relation, is_created)) %}
        {% do statements.extend(labelcert._sealing_statements(relation)) if is_sealed %}
    {% endif %}
    {{ return(labelcert._send(relation, existing, statements, is_empty=is_created and not selects)) }}
{% endmacro %}
