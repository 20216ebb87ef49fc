{#- The task of an input's row. A row that names none belongs to the predictions' one task, if they have just one. -#}
{% macro _task_of(columns, slices) -%}
    coalesce(
        {{ labelcert._as_text(columns, 'task') }},
        (select case count(distinct task) when 0 then 'default' when 1 then min(task) end from {{ slices }})
    )
{%- endmacro %}
