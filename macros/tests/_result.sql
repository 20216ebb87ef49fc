{#- One of the result tables. -#}
{% macro _result(name) %}
    {#- Without the vars there are only certificates, and dbt would drop a test that names another table. -#}
    {% set is_idle = project_name != 'labelcert' and var('labelcert_predictions', none) is none %}
    {{ return(none if is_idle and name != 'labelcert_certificates' else ref('labelcert', name)) }}
{% endmacro %}
