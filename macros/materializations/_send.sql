{#- End a materialization: run its statements, hooks and grants, in one transaction where the warehouse has them. -#}
{% macro _send(relation, existing, statements, is_empty) %}
    {% set python = labelcert._python() %}
    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% do python.begin() %}
    {% do run_hooks(pre_hooks, inside_transaction=true) %}
    {% for sql in statements | map('trim') | select %}
        {% do python.check_lock() %}
        {% call statement('labelcert_step') %}{{ sql }}{% endcall %}
    {% endfor %}
    {% do store_raw_result('main', message='OK' if statements else 'up to date', code='OK', rows_affected=none) %}
    {% do run_hooks(post_hooks, inside_transaction=true) %}
    {% do apply_grants(relation, config.get('grants'), should_revoke=existing is not none) %}
    {% do persist_docs(relation, model) %}
    {% do adapter.commit() %}
    {% do python.note_written(model.name, is_empty, invocation_id) %}
    {% do run_hooks(post_hooks, inside_transaction=false) %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}
