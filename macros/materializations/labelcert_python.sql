{#- A table from a Python model, on any warehouse. -#}
{% materialization labelcert_python, default, supported_languages=['python'] %}
    {{ return(labelcert._write(replace=true, is_sealed=false)) }}
{% endmaterialization %}
