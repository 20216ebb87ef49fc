{#- An input's columns by lower-case name. Where it cannot be read yet, the required ones are assumed. -#}
{% macro _columns(name, relation, required, types={}) %}
    {% set columns, is_running = {}, labelcert._is_running() %}
    {% if is_running and not relation %}
        {% do labelcert._refuse(labelcert._python().message(
            'missing table', {'table': name, 'columns': required | join(', '), 'hint': 'set it to "{{ ref(...) }}"'}
        )) %}
    {% elif is_running and '__dbt__cte__' in relation %}
        {% do labelcert._refuse(name ~ ' names an ephemeral model; materialize that model as a view') %}
    {% endif %}
    {% set no_rows = 'select * from ' ~ relation ~ ' where 1 = 0 limit 0' %}
    {% if is_running or labelcert._rows('select count(*) as found from (' ~ no_rows ~ ') as no_rows') %}
        {% for column in adapter.get_column_schema_from_query(no_rows) %}
            {% set described = {'name': adapter.quote(column.name), 'type': column.dtype | lower} %}
            {% do columns.update({column.name | lower: described}) %}
        {% endfor %}
    {% endif %}
    {% for column in required if column | lower not in columns %}
        {% do labelcert._refuse(labelcert._python().message(
            'missing is_blind' if column == 'is_blind' else 'missing column',
            {'table': name, 'column': column, 'columns': columns | join(', '),
                'hint': 'add it in the model that the var points at'}
        )) if is_running %}
        {% do columns.update({column | lower: {'name': column, 'type': 'text'}}) %}
    {% endfor %}
    {% set columns = labelcert._with_ranked_words(columns) if 'confidence' in types else columns %}
    {% do labelcert._check_readable(name, relation, columns, types) if is_running %}
    {{ return(columns) }}
{% endmacro %}
