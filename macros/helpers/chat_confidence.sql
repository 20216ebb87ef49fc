{#- The probability of the tokens of `chat_label`, or NULL if there is no label or one of them lacks a log probability. -#}
{% macro chat_confidence(response, labels=none, field='label') %}
    {{ return(adapter.dispatch('chat_confidence', 'labelcert')(response, labels, field)) }}
{% endmacro %}

{% macro default__chat_confidence(response, labels, field) %}
    {{ return(labelcert._chat_prediction(response, labels, field, 'confidence')) }}
{% endmacro %}
