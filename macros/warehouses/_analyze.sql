{#-
    Postgres plans joins badly on a table that was just filled. No model joins a result, or a table that only Python
    reads. The ledgers of decisions grow slowly, so autovacuum keeps up with them.
-#}
{% macro _analyze(relation, is_created) %}
    {{ return(adapter.dispatch('_analyze', 'labelcert')(relation, is_created)) }}
{% endmacro %}

{% macro default___analyze(relation, is_created) %}{% endmacro %}

{% macro postgres___analyze(relation, is_created) -%}
    {%- if not labelcert._is_result() and (is_created or 'ledgers' not in model.fqn) -%}
        {%- for node in labelcert._models() if node.language == 'sql' and model.unique_id in node.depends_on.nodes -%}
            {{ return('analyze ' ~ relation) }}
        {%- endfor -%}
    {%- endif -%}
{%- endmacro %}
