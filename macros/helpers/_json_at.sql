{#-
    An expression for each of some paths below each of some places in parsed JSON. In `a.0.b.-1`, 0 is an array's first
    element and -1 its last.
-#}
{% macro _json_at(sql, document, places, paths) %}
    {% set found = [] %}
    {% for place in places %}
        {% for path in paths %}
            {% set node = namespace(sql=document) %}
            {% for key in (place ~ '.' ~ path).split('.') if key %}
                {% set node.sql = {'0': sql.first, '-1': sql.last}.get(key, sql.member).format(node.sql, key) %}
            {% endfor %}
            {% do found.append(node.sql) %}
        {% endfor %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
