{#- End a materialization without a statement. -#}
{% macro _leave_alone() %}
    {% do store_raw_result('main', message='labelcert_predictions is not set', code='OK', rows_affected=none) %}
    {{ return({'relations': []}) }}
{% endmacro %}
