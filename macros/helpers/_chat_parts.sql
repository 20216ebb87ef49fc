{#-
    Expressions for a response's `text`, its `ending` and its array of `tokens`, whichever API it came from.
    `_chat_reply` does the same for DuckDB.
-#}
{% macro _chat_parts(sql, steps, response) %}
    {% set at, text_at = labelcert._json_at, labelcert._json_text %}
    {% set body = labelcert._bind(sql, steps, 'body', sql.parse.replace('RESPONSE', response)) %}

    {#- Chat Completions and AI_COMPLETE, the Responses API, and Gemini: bare, in a batch's line, or in AI.GENERATE's struct. -#}
    {% set choices = ['choices.0', 'response.body.choices.0'] %}
    {% set outputs = ['output.-1.content.0', 'response.body.output.-1.content.0'] %}
    {% set candidates = ['candidates.0', 'response.candidates.0', 'full_response.candidates.0'] %}

    {% set parts = 'coalesce(' ~ at(sql, body, candidates, ['content.parts']) | join(', ') ~ ')' %}
    {% set text -%}
        coalesce(
            case
                when coalesce({{ text_at(sql, body, choices, ['message.refusal']) }}, '') = ''
                    then {{ text_at(sql, body, choices, ['message.content', 'messages']) }}
            end,
            case when {{ text_at(sql, body, outputs, ['type']) }} = 'output_text' then {{ text_at(sql, body, outputs, ['text']) }} end,
            {{ sql.spoken.format(parts) }},
            {{ text_at(sql, body, ['structured_output.0'], ['raw_message']) }}
        )
    {%- endset %}
    {% set ending -%}
        coalesce(
            {{ text_at(sql, body, choices, ['finish_reason']) }},
            {{ text_at(sql, body, candidates, ['finishReason', 'finish_reason']) }},
            case
                when {{ text_at(sql, body, outputs, ['type']) }} is not null
                    then {{ text_at(sql, body, ['', 'response.body'], ['incomplete_details.reason', 'status']) }}
            end
        )
    {%- endset %}
    {% set tokens = at(sql, body, choices, ['logprobs.content']) + at(sql, body, outputs, ['logprobs'])
        + at(sql, body, candidates, ['logprobsResult.chosenCandidates', 'logprobs_result.chosen_candidates']) %}
    {{ return({'text': text, 'ending': ending, 'tokens': sql.tokens.format('coalesce(' ~ tokens | join(', ') ~ ')')}) }}
{% endmacro %}
