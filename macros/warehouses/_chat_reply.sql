{#-
    DuckDB only: an expression in which `labelcert_given` has the `text`, `ending` and `tokens` of a response, as
    `_chat_parts` finds them on other warehouses. DuckDB copies all of a nested value to index it or to put it in a list,
    but not to loop over it. So the response is parsed as a list of one, and each list is looped over. A column would hide a
    loop's variable of the same name, so theirs start with an underscore.
-#}
{% macro _chat_reply(response, expression) -%}
    {%- set choice -%}
        struct_pack(
            text := case when coalesce(_it.message.refusal, '') = '' then coalesce(_it.message.content, _it.messages) end,
            ending := _it.finish_reason,
            tokens := _it.logprobs.content
        )
    {%- endset -%}
    {%- set content -%}
        struct_pack(
            text := case when _it.type = 'output_text' then _it.text end,
            ending := coalesce(BODY.incomplete_details.reason, BODY.status),
            tokens := _it.logprobs
        )
    {%- endset -%}
    {%- set candidate -%}
        struct_pack(
            text := list_aggr(
                [case when _part.thought is distinct from 'true' then _part.text end for _part in _it.content.parts],
                'string_agg',
                ''
            ),
            ending := coalesce(_it.finishReason, _it.finish_reason),
            tokens := coalesce(_it.logprobsResult.chosenCandidates, _it.logprobs_result.chosen_candidates)
        )
    {%- endset -%}
    {%- set structured = "struct_pack(text := _it.raw_message, ending := 'stop', tokens := null)" -%}
    {%- set text -%}
        case
            when typeof({{ response }}) in ('VARCHAR', 'JSON') then cast({{ response }} as varchar)
            else cast(to_json({{ response }}) as varchar)
        end
    {%- endset -%}
    {%- set parsed = labelcert._try_json('json_transform', "concat('[', " ~ text ~ ", ']')", "'[" ~ labelcert._chat_shape() ~ "]'") -%}
    {%- set body, batched = 'labelcert_body', 'labelcert_body.response.body' -%}
    [
        [
            {{ expression }}
            for labelcert_given in coalesce(
                [{{ choice }} for _it in {{ body }}.choices],
                [{{ choice }} for _it in {{ batched }}.choices],
                [[{{ content.replace('BODY', body) }} for _it in _output.content] for _output in {{ body }}.output][-1],
                [[{{ content.replace('BODY', batched) }} for _it in _output.content] for _output in {{ batched }}.output][-1],
                [{{ candidate }} for _it in {{ body }}.candidates],
                [{{ candidate }} for _it in {{ body }}.response.candidates],
                [{{ candidate }} for _it in {{ body }}.full_response.candidates],
                [{{ structured }} for _it in {{ body }}.structured_output]
            )
        ][1]
        for {{ body }} in {{ parsed }}
    ][1]
{%- endmacro %}
