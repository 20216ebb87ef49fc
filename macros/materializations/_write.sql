{#-
    The body of all three materializations: add the model's rows to its table, in one transaction where the warehouse
    has them. `replace` starts the table afresh, and `is_sealed` guards and records its row count.
-#}
{% macro _write(replace, is_sealed) %}
    {% set relation = this.incorporate(type='table') %}
    {% do labelcert._python().hold_lock(this.schema) %}
    {% set existing = load_cached_relation(this) %}
    {% set selects = labelcert._model_selects() %}
    {% set is_created = replace or not existing %}

    {% set statements = [] %}
    {% if is_sealed and (selects or is_created) %}
        {% do labelcert._check_seals([model.name]) %}
        {% if not existing and not labelcert._is_dry_run() %}
            {#- Sealed before it has rows, since rows without a seal mean that the seals were lost. -#}
            {% do statements.append(labelcert._seal(model.name, labelcert._ledger(model.name))) %}
        {% endif %}
    {% endif %}
    {% if existing and replace %}
        {% do statements.append(labelcert._drop(existing)) %}
    {% endif %}
    {% for sql in selects or ([labelcert._no_rows(model.name)] if is_created else []) %}
        {% do statements.append(
            create_table_as(false, relation, sql) if is_created and loop.first
            else 'insert into ' ~ relation ~ '\n' ~ sql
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
