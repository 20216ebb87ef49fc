{#- A table from a Python model, on any warehouse, or a working table. It takes fewer statements than dbt's own. -#}
{% materialization labelcert_table, default, supported_languages=['sql', 'python'] %}
    {{ return(labelcert._write(replace=true, is_sealed=false)) }}
{% endmaterialization %}
