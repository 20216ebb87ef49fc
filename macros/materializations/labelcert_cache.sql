{#- An append-only table of what was costly to work out. `--full-refresh` works it out again. -#}
{% materialization labelcert_cache, default %}
    {{ return(labelcert._write(replace=flags.FULL_REFRESH, is_sealed=false)) }}
{% endmaterialization %}
