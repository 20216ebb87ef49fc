{#- One expression below a cut-off, and another from there up. It is NULL where the score is no probability. -#}
{% macro _by_cutoff(score, cutoff, below, above) -%}
    {%- set cut = cutoff | float(-1) -%}
    {%- if not 0 <= cut <= 1 -%}
        {%- do labelcert._refuse(
            'score_label and score_confidence: cutoff is ' ~ cutoff ~ '; give a probability such as 0.5'
        ) -%}
    {%- endif -%}
    {%- set number = 'cast(' ~ score ~ ' as ' ~ labelcert._type('double') ~ ')' -%}
    case
        when {{ number }} between {{ labelcert._python().literal(cut) }} and 1 then {{ above }}
        when {{ number }} between 0 and 1 then {{ below }}
    end
{%- endmacro %}
