{#-
    Tables of seals under another name, in the schemas that this target could have built into: its own, those that
    dbt's default rule makes from it, and those of the project's models.
-#}
{% macro _seals_elsewhere() %}
    {% set python, own = labelcert._python(), labelcert._table_of('labelcert_ledger_seals') %}
    {% set existing, base = labelcert._find('labelcert_ledger_seals'), target.schema | lower %}
    {% set used = graph.nodes.values() | map(attribute='schema') | map('lower') | unique | list + [base] %}
    {% set found = [] %}
    {% for schema in python.schemas(own) | sort if schema | lower in used or (schema | lower).startswith(base ~ '_') %}
        {% for relation in python.relations(own.database, schema) %}
            {% if 'ledger_seals' in relation.identifier | lower and not relation.is_view and relation != existing %}
                {% do found.append(relation) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
