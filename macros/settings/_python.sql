{#- The Python half of the package: dbt_labelcert.bridge.Bridge. -#}
{% macro _python() %}
    {% set version = '0.2.0' %}
    {% set cure = "Install version " ~ version ~ " of the Python package in dbt's environment, or upgrade the dbt "
        ~ "package to match: run `dbt deps`, or delete vendor/labelcert and run `labelcert init`." %}
    {% if adapter.labelcert is not defined %}
        {% do labelcert._refuse("the Python package labelcert is not installed. " ~ cure) %}
    {% endif %}
    {% set python = adapter.labelcert() %}
    {% if python.version != version %}
        {% do labelcert._refuse(
            "the dbt package is version " ~ version ~ ", but the Python package is " ~ python.version ~ ". " ~ cure
        ) %}
    {% endif %}
    {{ return(python) }}
{% endmacro %}
