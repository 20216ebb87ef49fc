{#-
    The models whose tables this build found empty, among those that may have no rows to write. Most projects use few
    kinds of contract, so one query spares many writes. It fails if a table lacks a column, and then all are written.
-#}
{% macro _empty_tables() %}
    {% set counts = [] %}
    {% for node in labelcert._models() if node.language == 'python' or node.name == 'labelcert_int_quantiles' %}
        {% set table = load_cached_relation(labelcert._table_of(node.name)) %}
        {% do counts.append(
            "select '" ~ node.name ~ "' as model_name, count(*) as row_count from (select "
            ~ node.columns | join(', ') ~ ' from ' ~ table ~ ' limit 1) as first_row'
        ) if table and not table.is_view %}
    {% endfor %}
    {% set found = labelcert._python().first_try('empty tables', counts | join('\nunion all\n'), invocation_id)
        if counts else [] %}
    {{ return(found | rejectattr('row_count') | map(attribute='model_name') | list) }}
{% endmacro %}
