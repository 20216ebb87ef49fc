{#- Run statements that are no model's own, in one transaction where the warehouse has them. -#}
{% macro _execute(statements) %}
    {% for sql in statements %}
        {% do labelcert._python().check_lock() %}
        {% call statement('labelcert_step') %}{{ sql }}{% endcall %}
        {% if loop.last %}
            {% do adapter.commit() %}
        {% endif %}
    {% endfor %}
{% endmacro %}
