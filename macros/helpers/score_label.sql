{#- The label that a classifier's score gives: the second of `labels` from the cut-off up, and else the first. -#}
{% macro score_label(score, labels, cutoff=0.5) %}
    {% if labels is string or labels is mapping or labels is not sequence or labels | length != 2 %}
        {% do labelcert._refuse(
            "score_label: labels is " ~ labels ~ "; give the label below the cut-off and the one above, such as "
            ~ "['ok', 'toxic']"
        ) %}
    {% endif %}
    {{ return(adapter.dispatch('score_label', 'labelcert')(score, labels, cutoff)) }}
{% endmacro %}

{% macro default__score_label(score, labels, cutoff) %}
    {{ return(labelcert._by_cutoff(score, cutoff, labelcert._literal(labels[0]), labelcert._literal(labels[1]))) }}
{% endmacro %}
