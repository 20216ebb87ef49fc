{#- An append-only table. Neither `--full-refresh` nor `--empty` takes a row from it. -#}
{% materialization labelcert_ledger, default, supported_languages=['sql', 'python'] %}
    {{ return(labelcert._write(replace=false, is_sealed=model.name != 'labelcert_ledger_seals')) }}
{% endmaterialization %}
