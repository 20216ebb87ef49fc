{#- An expression that may use the names that `_bind` gave. -#}
{% macro _let(sql, steps, expression) %}
    {% set found = namespace(sql=expression) %}
    {% for name, value in steps | reverse %}
        {% set found.sql = sql.let.format(name, value, found.sql) %}
    {% endfor %}
    {{ return(found.sql) }}
{% endmacro %}
