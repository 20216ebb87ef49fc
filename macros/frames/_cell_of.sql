{#- The columns that, with the label and segment, name a frame item's cell. `frames` are rows of the frames ledger. -#}
{% macro _cell_of(frames) -%}
    {%- set python = labelcert._python() -%}
    case frame_id
        {%- for frame in frames %}
        when {{ frame.frame_id }} then {{ python.band_of('confidence', fromjson(frame.cuts)) }}
        {%- endfor %}
    end as band,
    {{ python.band_of('weight', python.weight_cuts) }} as weight_class,
    coalesce(earlier_answers, -1) as earlier_class
{%- endmacro %}
