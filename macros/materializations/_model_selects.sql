{#- The queries whose rows the current model adds. A Python model is run here, in dbt's own process. -#}
{% macro _model_selects() %}
    {% if model.language == 'sql' and labelcert._is_result() %}
        {#- In a dry run too, since the queue has columns that only its query names. -#}
        {{ return([compiled_code]) }}
    {% elif labelcert._is_dry_run() or labelcert._has_nothing_to_add() %}
        {{ return([]) }}
    {% elif model.language == 'sql' %}
        {{ return([compiled_code]) }}
    {% endif %}
    {% set python = labelcert._python() %}
    {% set rows = python.run_model(compiled_code, labelcert._settings(), labelcert._find, invocation_id) %}
    {{ return(python.selects(rows, labelcert._column_types(model.name))) }}
{% endmacro %}
