{#- Whether `labelcert_predictions` is set. Reading the var itself would render its `ref` in models that lack it. -#}
{% macro _has_predictions() %}
    {{ return(execute and 'model.labelcert.labelcert_queue' in graph.nodes) }}
{% endmacro %}
