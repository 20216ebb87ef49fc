{#-
    The updates that put `new_id` in place of `old_id`. No row goes, so the seals and the budget stay as they are.

    An item's answers become skips, which count against the machine, and its requests want no more answers than they
    have had. An annotator's answers stand.
-#}
{% macro _erasing_statements(erasure, only_if='1 = 1') %}
    {% set python, column = labelcert._python(), erasure.id_column %}
    {% set old, new = python.literal(erasure.old_id), python.literal(erasure.new_id) %}
    {% set statements = [] %}
    {% if column == 'item_id' %}
        {% set people = python.rows(
            'select count(distinct annotator_id) as people from ' ~ labelcert._find('labelcert_ledger_answers')
            ~ ' where item_id in (' ~ old ~ ', ' ~ new ~ ')'
        )[0].people %}
        {% set changes = {
            'labelcert_ledger_answers': ["label = ''", 'label_key = null'],
            'labelcert_imported_answers': ['label = null'],
            'labelcert_ledger_requests': [
                'extra_answers = greatest(0, extra_answers - greatest(0, answers_wanted - ' ~ people ~ '))',
                'answers_wanted = least(answers_wanted, ' ~ people ~ ')',
            ],
        } %}
    {% else %}
        {% set changes = {
            'labelcert_ledger_answers': ['annotator_group = null'],
            'labelcert_imported_answers': ['origin = null'],
        } %}
        {% do statements.append(
            'update ' ~ labelcert._find('labelcert_ledger_frames') ~ " set left_out = replace(left_out, '"
            ~ python.digest(erasure.old_id) ~ "', '" ~ python.digest(erasure.new_id) ~ "') where " ~ only_if
        ) %}
    {% endif %}

    {% for name in labelcert._ledger_names() if column in labelcert._column_types(name) %}
        {% do statements.append(
            'update ' ~ labelcert._find(name) ~ ' set ' ~ ([column ~ ' = ' ~ new] + changes.get(name, [])) | join(', ')
            ~ ' where ' ~ column ~ ' = ' ~ old ~ ' and ' ~ only_if
        ) %}
    {% endfor %}
    {% do statements.append(
        'update ' ~ labelcert._find('labelcert_certificate_history') ~ ' set reason = replace(reason, '
        ~ python.literal("'" ~ erasure.old_id ~ "'") ~ ', ' ~ python.literal("'" ~ erasure.new_id ~ "'") ~ ') where '
        ~ only_if
    ) %}
    {{ return(statements) }}
{% endmacro %}
