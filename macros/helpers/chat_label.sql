{#- The label in a language model's response, or NULL where the model gave none. -#}
{% macro chat_label(response, labels=none, field='label') %}
    {{ return(adapter.dispatch('chat_label', 'labelcert')(response, labels, field)) }}
{% endmacro %}

{% macro default__chat_label(response, labels, field) %}
    {{ return(labelcert._chat_prediction(response, labels, field, 'label')) }}
{% endmacro %}
