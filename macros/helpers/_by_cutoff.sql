{#- One expression below a cut-off, and another from there up. It is NULL where the score is no probability. -#}
{% macro _by_cutoff(score, cutoff, below, above) -%}
    {%- set cut = cutoff | float if modules.re.match('[0-9]*[.]?[0-9]+(e-[0-9]+)?$', cutoff | string) else 2 -%}
    {%- if cut > 1 -%}
        {%- do labelcert._refuse(
            'score_label and score_confidence: cutoff is ' ~ cutoff ~ '; give a probability such as 0.5'
        ) -%}
    {%- endif -%}
    {%- set double = labelcert._type('double') -%}
    {%- set number = 'cast(' ~ score ~ ' as ' ~ double ~ ')' -%}
    case
        when {{ number }} between cast('{{ cut }}' as {{ double }}) and 1 then {{ above }}
        when {{ number }} between 0 and 1 then {{ below }}
    end
{%- endmacro %}
