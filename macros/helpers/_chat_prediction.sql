{#- An expression for the `label` or the `confidence` in a response, as `column` says. -#}
{% macro _chat_prediction(response, labels, field, column) %}
    {% if labels is not none and (labels is string or labels is not sequence or not labels) %}
        {% do labelcert._refuse(
            "chat_label and chat_confidence: labels is " ~ labels ~ "; give a list such as ['spam', 'ham']"
        ) %}
    {% elif field is not string or not (field.isascii() and field.isidentifier()) %}
        {% do labelcert._refuse(
            "chat_label and chat_confidence: field is " ~ field ~ "; give a key of the reply such as 'label', in "
            ~ "letters, digits and underscores"
        ) %}
    {% endif %}
    {% set sql, literal = labelcert._chat_sql(), labelcert._literal %}
    {#- The values to work out once: `steps` for the label, and `own` for the confidence alone. -#}
    {% set steps, own = [], [] %}
    {% if sql.pair %}
        {% set text, ending, tokens = 'labelcert_given.text', 'labelcert_given.ending', 'labelcert_given.tokens' %}
    {% else %}
        {% set parts = labelcert._chat_parts(sql, steps, response | string) %}
        {% set text, ending = labelcert._bind(sql, steps, 'text', parts.text, 'string'), parts.ending %}
        {% set tokens = labelcert._bind(sql, own, 'tokens', parts.tokens) %}
    {% endif %}
    {% set ending = 'lower(coalesce(' ~ ending ~ ", 'stop'))" %}

    {#- Reasoning ends with a closing tag, or where the last message of gpt-oss starts. `like` spares most texts the pattern. -#}
    {% set tags = '</think>|</thinking>|</seed:think>|\\[/THINK\\]|<channel\\|>|<\\|message\\|>' %}
    {% set reasoning = literal(sql.dotall ~ '^.*(' ~ tags ~ ')\\s*') %}
    {% set after_reasoning -%}
        case
            when {{ text }} like '%</%think%' or {{ text }} like '%[/THINK]%' or {{ text }} like '%|>%'
                then substr({{ text }}, {{ sql.matched.format(text, reasoning) }} + 1)
            else {{ text }}
        end
    {%- endset %}
    {% set reply = labelcert._bind(sql, steps, 'reply', labelcert._trim(after_reasoning), 'string') %}

    {% set is_structured = '(' ~ reply ~ " like '{%' or " ~ reply ~ " like '```%{%')" %}
    {% set opening, closing = literal(sql.dotall ~ '^[^{]*'), literal(sql.dotall ~ '^.*\\}') %}
    {% set object -%}
        case
            when {{ reply }} like {{ literal('{%}') }} then {{ reply }}
            else substr(left({{ reply }}, {{ sql.matched.format(reply, closing) }}), {{ sql.matched.format(reply, opening) }} + 1)
        end
    {%- endset %}
    {% set said -%}
        case
            when {{ is_structured }} then {{ labelcert._trim(sql.field.replace('FIELD', field).replace('OBJECT', object)) }}
            else {{ reply }}
        end
    {%- endset %}
    {% set said = labelcert._bind(sql, steps, 'said', said, 'string') %}

    {% set is_label -%}
        {%- if labels -%}
            {{ ending }} in ('stop', 'completed', 'length', 'max_tokens', 'max_output_tokens')
            and {{ labelcert._comparable(said) }} in (
                {%- for label in labels -%}
                    {{ labelcert._comparable(literal(label | string | trim)) }}{{ ', ' if not loop.last }}
                {%- endfor -%}
            )
        {%- else -%}
            {{ ending }} in ('stop', 'completed') and {{ said }} <> ''
        {%- endif -%}
    {%- endset %}

    {#- The label's own tokens: those of the field's value, or else all that follow the reasoning. -#}
    {% set written = sql.written.format(tokens) %}
    {% set key = literal(sql.dotall ~ '^.*"' ~ field ~ '"\\s*:\\s*"?') %}
    {% set start -%}
        case
            when {{ is_structured }} then {{ sql.matched.format(written, key) }}
            when {{ sql.size.format(tokens) }} = 1 then 0
            else {{ sql.matched.format(written, reasoning) }}
        end
    {%- endset %}
    {% set start = labelcert._bind(sql, own, 'start', start, 'bigint') %}
    {% set end = 'case when ' ~ is_structured ~ ' then ' ~ start ~ ' + length(' ~ said ~ ') end' %}
    {% set is_placed = start ~ ' > 0 or not ' ~ is_structured %}
    {% set logprob = 'case when ' ~ is_placed ~ ' then ' ~ sql.logprob.format(tokens, start, end) ~ ' end' %}
    {% set logprob = labelcert._bind(sql, own, 'logprob', logprob, 'double') %}
    {#- Postgres raises an error where exp underflows, as it does on -9999. -#}
    {% set probability = 'case when ' ~ logprob ~ ' < -700 then 0 else exp(' ~ logprob ~ ') end' %}

    {% set values = {'label': said, 'confidence': labelcert._let(sql, own, probability)} %}
    {% set value = sql.pair.format(values.label, values.confidence) if sql.pair else values[column] %}
    {% set found = labelcert._let(sql, steps, 'case when ' ~ is_label ~ ' then ' ~ value ~ ' end') %}
    {% if sql.pair %}
        {% set found = labelcert._short_reply_or(labelcert._chat_reply(response, found), response, labels) %}
        {{ return('(' ~ found ~ ').' ~ column) }}
    {% endif %}
    {{ return('cast(' ~ found ~ ' as ' ~ labelcert._type('string' if column == 'label' else 'double') ~ ')') }}
{% endmacro %}
