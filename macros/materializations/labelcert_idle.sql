{#-
    Builds nothing. Without `labelcert_predictions` the ledgers stay in the graph, or a hook that drops every table
    that the graph lacks would drop them. dbt then needs the models upstream of them too, and the views take this.
-#}
{% materialization labelcert_idle, default %}
    {{ return(labelcert._leave_alone()) }}
{% endmaterialization %}
