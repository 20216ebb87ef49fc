{#-
    Erase one item or one annotator from the ledgers, without giving any test a new chance to pass.

    An item's id gives way to a random name, and its answers become skips, which count against the machine.
    An annotator's id gives way to a random name, and their answers stand.
-#}
{% macro erase(item_id=none, annotator_id=none) %}
    {% if (item_id is none) == (annotator_id is none) %}
        {% do labelcert._refuse("erase takes one of item_id and annotator_id, such as --args \"{item_id: '007'}\"") %}
    {% endif %}
    {% set python, tables = labelcert._python(), {} %}
    {% for name in labelcert._ledger_names() %}
        {% do tables.update({name.removeprefix('labelcert_'): labelcert._find(name)}) %}
    {% endfor %}
    {% if none in tables.values() %}
        {% do labelcert._refuse('erase found no ledgers; run it with the target and vars of your builds') %}
    {% endif %}
    {% do python.hold_lock(tables.ledger_answers.schema) %}
    {% do labelcert._check_seals(labelcert._ledger_names()) %}

    {% set column, id = ('annotator_id', annotator_id | string) if item_id is none else ('item_id', item_id | string) %}
    {% set name = 'labelcert-erased-' ~ invocation_id %}
    {% set rename, matching = "set " ~ column ~ " = '" ~ name ~ "'", 'where ' ~ column ~ ' = ' ~ python.literal(id) %}
    {% set found = [] %}
    {% for table in ['ledger_answers', 'imported_answers'] + ([] if item_id is none else ['ledger_frame_items']) %}
        {% do found.extend(python.rows('select 1 as found from ' ~ tables[table] ~ ' ' ~ matching ~ ' limit 1')) %}
    {% endfor %}
    {% if not found %}
        {% do labelcert._refuse("no ledger holds the " ~ column ~ " '" ~ id ~ "'; quote an id such as '007'") %}
    {% endif %}

    {% set statements = [
        "update " ~ tables.ledger_answers ~ " " ~ rename ~ ", annotator_group = null " ~ matching,
        "update " ~ tables.imported_answers ~ " " ~ rename ~ ", origin = null " ~ matching,
    ] if item_id is none else [
        "update " ~ tables.ledger_frame_items ~ " " ~ rename ~ " " ~ matching,
        "update " ~ tables.ledger_answers ~ " " ~ rename ~ ", label = '', label_key = null " ~ matching,
        "update " ~ tables.imported_answers ~ " " ~ rename ~ ", label = null " ~ matching,
        "delete from " ~ tables.ledger_requests ~ " " ~ matching,
        labelcert._seal('labelcert_ledger_requests', tables.ledger_requests),
    ] %}
    {% do statements.append(
        "update " ~ tables.certificate_history ~ " set reason = replace(reason, " ~ python.literal("'" ~ id ~ "'")
        ~ ", " ~ python.literal("'" ~ name ~ "'") ~ ") where 1 = 1"
    ) %}
    {% for sql in statements %}
        {% call statement('labelcert_erase') %}{{ sql }}{% endcall %}
    {% endfor %}
    {% do adapter.commit() %}
    {% do log(
        "Renamed to " ~ name ~ " in the ledgers. Run `dbt build --full-refresh --select package:labelcert` to clear "
        ~ "the tables that are made from them.", info=true
    ) %}
{% endmacro %}
