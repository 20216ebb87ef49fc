{#-
    The body of the materializations that write: add the model's rows to its table, in one transaction where the
    warehouse has them. `replace` starts the table afresh, and `is_sealed` records its row count.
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
    {% set columns = labelcert._column_types(model.name) | join(', ') %}

    {% set statements = [] %}
    {% if existing and is_created and (existing.is_view or not labelcert._replaces_tables()) %}
        {% do statements.append(labelcert._drop(existing)) %}
        {% do adapter.cache_dropped(existing) %}{# with the views that Postgres drops along with it #}
    {% endif %}
    {% for sql in selects or ([labelcert._no_rows(model.name)] if is_created else []) %}
        {% do statements.append(
            create_table_as(false, relation, sql) if is_created and loop.first
            else 'insert into ' ~ relation ~ ' (' ~ columns ~ ')\n'
                ~ 'select ' ~ columns ~ ' from (\n' ~ sql ~ '\n) as new_rows'
        ) %}
    {% endfor %}
    {% if selects %}
        {% do statements.extend([labelcert._analyze(relation), labelcert._seal(model.name, relation) if is_sealed]) %}
    {% endif %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% for sql in statements | map('trim') | select | list or ['select 1'] %}
        {% call statement('labelcert_step') %}{{ sql }}{% endcall %}
    {% endfor %}
    {% do store_raw_result('main', message='OK' if statements else 'up to date', code='OK', rows_affected=none) %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do apply_grants(relation, config.get('grants'), should_revoke=not is_created) %}
    {% do persist_docs(relation, model) %}
    {% do adapter.commit() %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({'relations': [relation]}) }}
{% endmacro %}
