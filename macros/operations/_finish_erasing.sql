{#- Carry out the erasure that is pending, if any, and return it in a list. Every step can be repeated. -#}
{% macro _finish_erasing() %}
    {% set pending = load_cached_relation(labelcert._pending_erasure()) %}
    {% if not pending %}
        {{ return([]) }}
    {% endif %}
    {% set erasures = labelcert._python().rows('select * from ' ~ pending) %}
    {% for erasure in erasures %}
        {% do labelcert._execute(labelcert._erasing_statements(erasure)) %}
    {% endfor %}
    {#- They still hold the id, and a build would ask for the item again. -#}
    {% do labelcert._drop_working_tables() %}
    {% do labelcert._execute([labelcert._drop(pending)]) %}
    {% do adapter.cache_dropped(pending) %}
    {{ return(erasures) }}
{% endmacro %}
