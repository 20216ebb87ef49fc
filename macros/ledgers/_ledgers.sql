{#- Each of the named ledgers as it stands, by its name. -#}
{% macro _ledgers(names) %}
    {% set relations = {} %}
    {% for name in names %}
        {% do relations.update({name: labelcert._ledger(name)}) %}
    {% endfor %}
    {{ return(relations) }}
{% endmacro %}
