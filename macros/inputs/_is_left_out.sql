{% macro _is_left_out(annotator_id) -%}
    {%- set names = labelcert._settings().leave_out_annotators -%}
    {%- if names -%}
        {{ annotator_id }} in (
            {%- for name in names %}{{ labelcert._python().literal(name) }}{{ ', ' if not loop.last }}{% endfor -%}
        )
    {%- else -%}
        false
    {%- endif -%}
{%- endmacro %}
