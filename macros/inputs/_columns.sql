{#- An input's columns by lower-case name. Outside a build, the required ones are assumed. -#}
{% macro _columns(name, relation, required, types={}) %}
    {% set columns = {} %}
    {% if not labelcert._is_running() %}
        {% for column in required %}
            {% do columns.update({column | lower: {'name': column, 'type': 'text'}}) %}
        {% endfor %}
        {{ return(columns) }}
    {% endif %}
    {% if not relation %}
        {% do labelcert._refuse(
            name ~ ' is not set, but the columns ' ~ required | join(', ') ~ ' are needed from it; '
            ~ 'set it to "{{ ref(...) }}"'
        ) %}
    {% elif '__dbt__cte__' in relation %}
        {% do labelcert._refuse(name ~ ' names an ephemeral model; materialize that model as a view') %}
    {% endif %}
    {% for column in adapter.get_column_schema_from_query('select * from ' ~ relation ~ ' where 1 = 0 limit 0') %}
        {% set described = {'name': adapter.quote(column.name), 'type': column.dtype | lower} %}
        {% do columns.update({column.name | lower: described}) %}
    {% endfor %}
    {% for column in required if column | lower not in columns %}
        {% set blindness = ". Set it to true only where the annotator saw nothing of the machine's answer" %}
        {% do labelcert._refuse(
            name ~ " has no column '" ~ column ~ "' (it has " ~ columns | join(', ') ~ "); add it in the model "
            ~ "that the var points at" ~ (blindness if column == 'is_blind' else '')
        ) %}
    {% endfor %}
    {% do labelcert._check_readable(name, relation, columns, types) %}
    {{ return(columns) }}
{% endmacro %}
