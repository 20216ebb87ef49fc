{% macro _refuse_unmigrated() %}
    {% do labelcert._refuse(
        "the ledgers have not been built by this release; run `labelcert build` first, or have dbt build the whole "
        ~ "package"
    ) %}
{% endmacro %}
