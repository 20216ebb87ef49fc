{#- The statements that add the queries' rows to a table with the current model's columns. -#}
{% macro _inserts(relation, selects) %}
    {% set columns, statements = labelcert._column_types(model.name) | join(', '), [] %}
    {% for sql in selects %}
        {% do statements.append(
            'insert into ' ~ relation ~ ' (' ~ columns ~ ')\n'
            ~ 'select ' ~ columns ~ ' from (\n' ~ sql ~ '\n) as new_rows'
        ) %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}
