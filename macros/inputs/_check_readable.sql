{#- Stop if a column holds text that is not of its type in `types`: `double` or `timestamp`. -#}
{% macro _check_readable(name, relation, columns, types) %}
    {% for column, type in types.items() if column | lower in columns %}
        {% set native = 'timestamp|date' if type == 'timestamp' else 'int|float|double|real|dec|num|fixed' %}
        {% if not modules.re.search(native, columns[column | lower].type) %}
            {% set text = 'trim(' ~ labelcert._as_text(columns, column) ~ ')' %}
            {% set unreadable %}
                select
                    'not a {{ type }}' as problem,
                    {{ labelcert._as_text(columns, 'item_id') }} as item_id,
                    {{ text }} as stated
                from {{ relation }}
                where {{ text }} <> '' and not ({{ labelcert._is_readable_as(text, type) }})
                limit 1
            {% endset %}
            {% do labelcert._refuse_any(unreadable, {'table': name, 'column': column}) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
