{#- The columns that, with the label, name a frame item's cell. `frames` are rows of the frames ledger. -#}
{% macro _cell_of(frames) -%}
    {%- set python = labelcert._python() if frames -%}
    cast({{ 'case frame_id' if frames else 'null' }}
        {%- for frame in frames %}
        when {{ frame.frame_id }} then {{ python.band_of('confidence', fromjson(frame.cuts)) }}{{ ' end' if loop.last }}
        {%- endfor %} as bigint) as band,
    coalesce(segment, 'all') as segment,
    cast({{ python.band_of('weight', python.weight_cuts) if frames else 'null' }} as bigint) as weight_class,
    coalesce(earlier_answers, -1) as earlier_class,
    {%- set with_ties = frames | selectattr('ties') | list %}
    cast(case
        {%- for frame in with_ties %}
        when frame_id = {{ frame.frame_id }} and (confidence is null
            {%- for tie in fromjson(frame.ties) %} or confidence = {{ python.literal(tie) }}{% endfor %})
            then 1 + mod(random_number, 32)
        {%- endfor %}
        when votes is null then 0
        else votes
    end as bigint) as subgroup
{%- endmacro %}
