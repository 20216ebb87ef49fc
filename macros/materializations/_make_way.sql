{#- The statements that drop what is in the current model's place, if anything is. -#}
{% macro _make_way(existing) %}
    {% if not existing %}
        {{ return([]) }}
    {% endif %}
    {% do adapter.cache_dropped(existing) %}{# with the views that Postgres drops along with it #}
    {{ return([labelcert._drop(existing)]) }}
{% endmacro %}
