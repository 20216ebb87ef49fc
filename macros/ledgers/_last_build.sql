{#-
    A ledger as the last build left it, for a model that comes before the one that writes it. A `ref` would make a
    cycle, so the DAG shows the read as a source. Call it at the top of a model, so that dbt sees it.
-#}
{% macro _last_build(name) %}
    {% do source('labelcert_last_build', name) %}
    {{ return(labelcert._ledger(name)) }}
{% endmacro %}
