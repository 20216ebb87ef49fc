{#- The label in a chat completion: its first choice's text, trimmed, or NULL where the model gave none. -#}
{% macro chat_label(response, labels=none) %}
    {{ return(adapter.dispatch('chat_label', 'labelcert')(response, labels)) }}
{% endmacro %}

{% macro default__chat_label(response, labels) %}
    {% set choice = labelcert._chat_choice(response) %}
    {{ return(labelcert._if_labelled(choice, labels, choice.content)) }}
{% endmacro %}
