{#- Stop before anything is written if the project has overridden how a ledger or a Python model is built. -#}
{% macro _check_materializations() %}
    {% if execute %}
        {% set ledgers = labelcert._ledger_names() + ['labelcert_ledger_seals'] %}
        {% for node in labelcert._models() %}
            {% set needed = 'labelcert_ledger' if node.name in ledgers
                else 'labelcert_cache' if node.name.startswith('labelcert_cache_')
                else 'labelcert_table' if node.language == 'python' %}
            {% if needed and node.config.materialized != needed %}
                {% do labelcert._refuse(
                    node.name ~ " must be materialized as " ~ needed ~ ", but the project sets '"
                    ~ node.config.materialized ~ "', which could erase a ledger; remove `+materialized` from the "
                    ~ "package as a whole, and set it on single models such as labelcert_labels"
                ) %}
            {% endif %}
        {% endfor %}
    {% endif %}
{% endmacro %}
