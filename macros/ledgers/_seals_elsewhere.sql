{#-
    Tables of seals that this target wrote under another name or in another schema. Seals of format 1 name no target,
    so they count if they are in a schema that this one could have built into.
-#}
{% macro _seals_elsewhere() %}
    {% set python, own = labelcert._python(), labelcert._table_of('labelcert_ledger_seals') %}
    {% set existing, base = labelcert._find('labelcert_ledger_seals'), target.schema | lower %}
    {% set used = graph.nodes.values() | map(attribute='schema') | map('lower') | unique | list + [base] %}
    {% set listed, found = labelcert._schemas_with_table('ledger_seals'), [] %}
    {% for schema in python.schemas(own) | sort %}
        {% set is_near = schema | lower in used or (schema | lower).startswith(base ~ '_') %}
        {% for relation in (python.relations(own.database, schema) if is_near or schema | lower in listed else [])
            if 'ledger_seals' in relation.identifier | lower and not relation.is_view and relation != existing %}
            {% set seals = python.rows_if_allowed('select * from ' ~ relation) %}
            {% set targets = seals | map(attribute='target', default=none) | select | list %}
            {% if labelcert._target() in targets or (seals and is_near and not targets) %}
                {% do found.append(relation) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
