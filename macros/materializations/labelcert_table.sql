{#- A table from a SQL or Python model, on any warehouse. It takes fewer statements than dbt's own. -#}
{% materialization labelcert_table, default, supported_languages=['sql', 'python'] %}
    {{ return(labelcert._write(replace=true, is_sealed=false)) }}
{% endmaterialization %}
