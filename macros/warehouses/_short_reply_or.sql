{#-
    DuckDB only: the label and confidence of a chat completion that is a bare label of up to three tokens. Any other
    response gets `otherwise`, which would give the same here but takes several times as long.
-#}
{% macro _short_reply_or(otherwise, response, labels) -%}
    {%- set paths = [] -%}
    {%- for path in [
        'message.content', 'finish_reason', 'message.refusal', 'logprobs.content[3].token',
        'logprobs.content[0].token', 'logprobs.content[0].logprob',
        'logprobs.content[1].token', 'logprobs.content[1].logprob',
        'logprobs.content[2].token', 'logprobs.content[2].logprob',
    ] -%}
        {%- do paths.append('$.choices[0].' ~ path) -%}
    {%- endfor -%}
    {%- set found = 'labelcert_found' -%}
    coalesce([
        case
            when
                {% if labels -%}
                    lower({{ found }}[1]) in (
                        {%- for label in labels -%}
                            lower({{ labelcert._literal(label | string | trim) }}){{ ', ' if not loop.last }}
                        {%- endfor -%}
                    )
                {%- else -%}
                    regexp_full_match({{ found }}[1], '\w+([ -]\w+)*')
                {%- endif %}
                and {{ found }}[2] = 'stop' and {{ found }}[3] is null and {{ found }}[4] is null
                and coalesce(starts_with({{ found }}[1], {{ found }}[5]), {{ found }}[6] is null)
                then struct_pack(
                    label := {{ found }}[1],
                    confidence := exp(
                        try_cast({{ found }}[6] as double)
                        + case when {{ found }}[7] is null then 0 else try_cast({{ found }}[8] as double) end
                        + case when {{ found }}[9] is null then 0 else try_cast({{ found }}[10] as double) end
                    )
                )
        end
        for {{ found }} in [{{ labelcert._try_json('json_extract_string', response, paths) }}]
    ][1], {{ otherwise }})
{%- endmacro %}
