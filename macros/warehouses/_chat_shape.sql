{#- DuckDB only: the keys that `_chat_reply` reads, so that one pass over a response finds them all. -#}
{% macro _chat_shape() %}
    {% set text = 'varchar' %}
    {% set tokens = [{'token': text, 'logprob': 'double', 'logProbability': 'double', 'log_probability': 'double'}] %}
    {% set openai = {
        'choices': [{
            'message': {'content': text, 'refusal': text},
            'messages': text,
            'finish_reason': text,
            'logprobs': {'content': tokens},
        }],
        'output': [{'content': [{'type': text, 'text': text, 'logprobs': tokens}]}],
        'status': text,
        'incomplete_details': {'reason': text},
    } %}
    {% set candidates = [{
        'content': {'parts': [{'text': text, 'thought': text}]},
        'finishReason': text,
        'finish_reason': text,
        'logprobsResult': {'chosenCandidates': tokens},
        'logprobs_result': {'chosen_candidates': tokens},
    }] %}
    {{ return(tojson(dict(
        openai,
        candidates=candidates,
        response={'body': openai, 'candidates': candidates},
        full_response={'candidates': candidates},
        structured_output=[{'raw_message': text}]
    ))) }}
{% endmacro %}
