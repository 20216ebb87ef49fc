{#- The statements after which the current model's table holds only the queries' rows. Readers see all of them at once. -#}
{% macro _replacing_statements(relation, existing, selects) %}
    {% if not selects %}
        {% set is_done = existing and not flags.FULL_REFRESH and model.name in labelcert._empty_tables() %}
        {{ return([] if is_done else labelcert._replace_table(relation, existing, labelcert._no_rows(model.name))) }}
    {% elif selects | length == 1 %}
        {{ return(labelcert._replace_table(relation, existing, selects[0])) }}
    {% endif %}
    {#- The rows do not fit in one statement, so they are gathered beside the table first. -#}
    {% set gathered = labelcert._table_of(model.name, '__rows') %}
    {{ return(
        [labelcert._drop(gathered), 'create table ' ~ gathered ~ ' as ' ~ selects[0]]
        + labelcert._inserts(gathered, selects[1:])
        + labelcert._replace_table(relation, existing, 'select * from ' ~ gathered)
        + [labelcert._drop(gathered)]
    ) }}
{% endmacro %}
