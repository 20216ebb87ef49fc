{#- The task of an input's row. An input without that column belongs to the predictions' one task, if they have one. -#}
{% macro _task_of(columns, slices) -%}
    {%- if 'task' in columns -%}
        {{ labelcert._as_text(columns, 'task') }}
    {%- else -%}
        (select case count(distinct task) when 0 then 'default' when 1 then min(task) end from {{ slices }})
    {%- endif -%}
{%- endmacro %}
