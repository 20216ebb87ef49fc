{#-
    The statements that seal the current ledger. The ledgers of decisions are written one after another, and no result
    comes before the last of them, so a build that has that one leaves all their seals to it.
-#}
{% macro _sealing_statements(relation) %}
    {% set earlier = ['labelcert_ledger_looks', 'labelcert_ledger_requests', 'labelcert_ledger_tiers'] %}
    {% set last = 'labelcert_certificate_history' %}
    {% if model.name in earlier and 'model.labelcert.' ~ last in selected_resources %}
        {{ return([]) }}
    {% endif %}
    {% set others = labelcert._ledgers(earlier if model.name == last else []) %}
    {{ return([labelcert._seal_all(dict(others, **{model.name: relation}))]) }}
{% endmacro %}
