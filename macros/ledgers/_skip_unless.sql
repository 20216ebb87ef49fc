{#- Marks a model's query as empty where there are no frames, so that its materialization need not run it. -#}
{% macro _skip_unless(frames) -%}
    {{ '/* labelcert: nothing to add */' if not frames }}
{%- endmacro %}
