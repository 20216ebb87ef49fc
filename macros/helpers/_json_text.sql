{#- As text, the first of `_json_at` that is there. An object or an array is given as JSON. -#}
{% macro _json_text(sql, document, places, paths) %}
    {% set texts = [] %}
    {% for node in labelcert._json_at(sql, document, places, paths) %}
        {% do texts.append(sql.text.format(node)) %}
    {% endfor %}
    {{ return('coalesce(' ~ texts | join(', ') ~ ')' if texts | length > 1 else texts[0]) }}
{% endmacro %}
