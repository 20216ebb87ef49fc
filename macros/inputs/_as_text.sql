{#- An input's column as text, where 1.0 is '1' and a midnight is its date. A missing column is `otherwise`. -#}
{% macro _as_text(columns, name, otherwise='null') -%}
    {%- set string, column = labelcert._type('string'), columns.get(name | lower) -%}
    {%- if not column -%}
        cast({{ otherwise }} as {{ string }})
    {%- elif modules.re.match('double|float|real|decimal|numeric|bignumeric|fixed', column.type) -%}
        case
            when {{ column.name }} = floor({{ column.name }}) and abs({{ column.name }}) < 1e18
                then cast(cast({{ column.name }} as bigint) as {{ string }})
            else nullif(nullif(cast({{ column.name }} as {{ string }}), 'nan'), 'NaN')
        end
    {%- elif modules.re.match('timestamp|datetime', column.type) -%}
        case
            when cast({{ column.name }} as timestamp) = cast(cast({{ column.name }} as date) as timestamp)
                then cast(cast({{ column.name }} as date) as {{ string }})
            else cast({{ column.name }} as {{ string }})
        end
    {%- else -%}
        cast({{ column.name }} as {{ string }})
    {%- endif -%}
{%- endmacro %}
