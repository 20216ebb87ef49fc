{#- The body of a ledger or cache that is up to date. Its materialization then runs no statement. -#}
{% macro _nothing_to_add() -%}
    /* labelcert: nothing to add */
    {{ labelcert._no_rows(model.name) }}
{%- endmacro %}
