{#- The probability of the label that `score_label` gives. -#}
{% macro score_confidence(score, cutoff=0.5) %}
    {{ return(adapter.dispatch('score_confidence', 'labelcert')(score, cutoff)) }}
{% endmacro %}

{% macro default__score_confidence(score, cutoff) %}
    {% set number = 'cast(' ~ score ~ ' as ' ~ labelcert._type('double') ~ ')' %}
    {{ return(labelcert._by_cutoff(score, cutoff, '1 - ' ~ number, number)) }}
{% endmacro %}
