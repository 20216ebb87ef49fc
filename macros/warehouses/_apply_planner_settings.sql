{#- `_planner_settings` from here to the model's commit, for a model whose checks run before its hooks. -#}
{% macro _apply_planner_settings() %}
    {% set settings = labelcert._planner_settings() %}
    {% if settings and labelcert._is_running() %}
        {% call statement('labelcert_step') %}{{ settings }}{% endcall %}
    {% endif %}
{% endmacro %}
