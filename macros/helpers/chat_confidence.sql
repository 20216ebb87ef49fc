{#- The probability of a chat completion's whole reply, or NULL if it has no label or lacks a log probability. -#}
{% macro chat_confidence(response, labels=none) %}
    {{ return(adapter.dispatch('chat_confidence', 'labelcert')(response, labels)) }}
{% endmacro %}

{% macro default__chat_confidence(response, labels) %}
    {% set choice = labelcert._chat_choice(response) %}
    {#- Postgres raises an error where exp underflows, as it does on -9999. -#}
    {% set probability -%}
        case
            when {{ choice.logprob }} < -700 then 0
            else exp({{ choice.logprob }})
        end
    {%- endset %}
    {{ return(labelcert._if_labelled(choice, labels, probability)) }}
{% endmacro %}
