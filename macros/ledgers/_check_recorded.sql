{#-
    Stop unless the ledgers that come before this model hold all that the last plan led to. So neither a crash nor a
    partial `--select` shows a result that the ledgers do not back. Models that this build has run need no check.
-#}
{% macro _check_recorded() %}
    {% set ledgers = [
        'labelcert_ledger_answers', 'labelcert_ledger_looks', 'labelcert_ledger_requests', 'labelcert_ledger_tiers',
        'labelcert_certificate_history',
    ] %}
    {% set before = ledgers[:ledgers.index(model.name)] if model.name in ledgers else ledgers %}
    {% set skipped = [] %}
    {% for name in before + ['labelcert_int_decisions'] if 'model.labelcert.' ~ name not in selected_resources %}
        {% do skipped.append(name) %}
    {% endfor %}
    {% if skipped and labelcert._is_running() %}
        {#- A table that is not found is deferred to another target, or fails the model that reads it. -#}
        {% set plan, decisions = labelcert._find('labelcert_int_plan'), labelcert._find('labelcert_int_decisions') %}
        {% set answers, gaps = labelcert._find('labelcert_int_answers'), [] %}
        {% for name in before %}
            {% set working = answers if name == 'labelcert_ledger_answers' else decisions %}
            {% do gaps.append(labelcert._unrecorded(name, working)) if working %}
        {% endfor %}
        {% do gaps.append(
            'select build_id from ' ~ decisions ~ " where record = 'test' and build_id not in (select build_id from "
            ~ plan ~ ')'
        ) if plan and decisions %}
        {% for gap in gaps %}
            {% do labelcert._refuse_any("select 'partial build' as problem from (" ~ gap ~ ') as gap limit 1') %}
        {% endfor %}
    {% endif %}
{% endmacro %}
