{#- Postgres plans joins badly on a table that was just filled. -#}
{% macro _analyze(relation) %}
    {{ return(adapter.dispatch('_analyze', 'labelcert')(relation)) }}
{% endmacro %}

{% macro default___analyze(relation) %}{% endmacro %}

{% macro postgres___analyze(relation) -%}
    analyze {{ relation }}
{%- endmacro %}
