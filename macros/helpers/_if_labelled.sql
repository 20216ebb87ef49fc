{#- An expression that is `value` where a `_chat_choice` holds a label, and NULL elsewhere. -#}
{% macro _if_labelled(choice, labels, value) -%}
    {%- if labels is not none and (labels is string or labels is not sequence or not labels) -%}
        {%- do labelcert._refuse(
            "chat_label and chat_confidence: labels is " ~ labels ~ "; give a list such as ['spam', 'ham']"
        ) -%}
    {%- endif -%}
    ({{ 'select' if choice.rows }}
        case
            when
                coalesce({{ choice.refusal }}, '') = ''
                {%- if labels %}
                and coalesce({{ choice.finish_reason }}, 'stop') in ('stop', 'length')
                and lower({{ choice.content }}) in (
                    {%- for label in labels -%}
                        lower({{ labelcert._python().literal(label | string | trim) }}){{ ', ' if not loop.last }}
                    {%- endfor -%}
                )
                {%- else %}
                and coalesce({{ choice.finish_reason }}, 'stop') = 'stop'
                and {{ choice.content }} <> ''
                {%- endif %}
                then {{ value }}
        end
    {{ 'from ' ~ choice.rows if choice.rows }})
{%- endmacro %}
