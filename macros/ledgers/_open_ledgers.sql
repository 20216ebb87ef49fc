{#-
    Make the ledgers fit to use, once in each build, before any of the package's models reads or writes. It does not
    matter which model comes first, so the checks hold under any `--select`.
-#}
{% macro _open_ledgers() %}
    {% if labelcert._is_running() and flags.WHICH != 'run-operation' %}
        {% call labelcert._python().once(invocation_id) %}
            {% do labelcert._check_materializations() %}
            {% do labelcert._hold_lock() %}
            {% do labelcert._copy_borrowed_ledgers() %}
            {% set formats = labelcert._formats(labelcert._ledger_names()) %}
            {% if not formats | select | list %}
                {% do labelcert._check_target_is_new() %}
            {% endif %}
            {% if formats | reject('equalto', labelcert._format_version()) | list %}
                {% do labelcert._migrate() %}
            {% endif %}
            {% for erased in labelcert._finish_erasing() %}
                {% do log('labelcert: finished an interrupted erase, under the name ' ~ erased.new_id, info=true) %}
            {% endfor %}
        {% endcall %}
    {% endif %}
{% endmacro %}
