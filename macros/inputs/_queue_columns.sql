{#- The items table's columns, if annotators see any. It stops the build if one of those is missing. -#}
{% macro _queue_columns(items) %}
    {% set shown = labelcert._settings().queue_columns | list %}
    {{ return((shown, labelcert._columns('labelcert_items', items, ['item_id'] + shown) if shown else {})) }}
{% endmacro %}
