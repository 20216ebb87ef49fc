{#-
    The columns on which the items table joins, each as an expression on it. Its `task` and `period` count only where
    the predictions have them too, since they may be the item's own, such as an agent's task.
-#}
{% macro _item_keys(columns, slices) %}
    {% set keys = {'item_id': labelcert._as_text(columns, 'item_id')} %}
    {% for name, absent in (('task', "'default'"), ('period', "'all'")) if name in columns %}
        {% if labelcert._rows('select 1 as found from ' ~ slices ~ ' where ' ~ name ~ ' <> ' ~ absent ~ ' limit 1') %}
            {% do keys.update({name: 'coalesce(' ~ labelcert._as_text(columns, name) ~ ', ' ~ absent ~ ')'}) %}
        {% endif %}
    {% endfor %}
    {{ return(keys) }}
{% endmacro %}
