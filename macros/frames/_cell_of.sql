{#- The columns that, with the label, name a frame item's cell. `frames` are rows of the frames ledger. -#}
{% macro _cell_of(frames) -%}
    {%- set python = labelcert._python() if frames -%}
    cast({{ 'case frame_id' if frames else 'null' }}
        {%- for frame in frames %}
        when {{ frame.frame_id }} then {{ python.band_of('confidence', fromjson(frame.cuts)) }}{{ ' end' if loop.last }}
        {%- endfor %} as bigint) as band,
    coalesce(segment, 'all') as segment,
    cast({{ python.band_of('weight', python.weight_cuts) if frames else 'null' }} as bigint) as weight_class,
    coalesce(earlier_answers, -1) as earlier_class
{%- endmacro %}
