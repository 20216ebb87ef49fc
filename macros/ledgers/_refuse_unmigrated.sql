{% macro _refuse_unmigrated() %}
    {% do labelcert._refuse(
        "the ledgers have not been built by this release; run `dbt build --select package:labelcert` first"
    ) %}
{% endmacro %}
