{#- The Python half of the package: dbt_labelcert.bridge.Bridge. -#}
{% macro _python() %}
    {% set version = '0.5.0' %}
    {% set hint = "Install version " ~ version ~ " of the Python package in dbt's environment, or upgrade the dbt "
        ~ "package to match: run `dbt deps`, or delete vendor/labelcert and run `labelcert init`." %}
    {% if adapter.labelcert is not defined %}
        {% do labelcert._refuse("the Python package labelcert is not installed. " ~ hint) %}
    {% endif %}
    {% set python = adapter.labelcert() %}
    {% if python.version != version %}
        {% do labelcert._refuse(
            "the dbt package is version " ~ version ~ ", but the Python package is " ~ python.version ~ ". " ~ hint
        ) %}
    {% endif %}
    {{ return(python) }}
{% endmacro %}
