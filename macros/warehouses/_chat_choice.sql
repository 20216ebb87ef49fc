{#-
    Expressions for the first choice of a chat completion, which is JSON or JSON text: its trimmed `content`, its
    `refusal`, its `finish_reason`, and `logprob`, the sum over its tokens. Each is NULL where it is missing or the text
    is not JSON, and so is a sum with a missing term. If there is `rows`, they must be selected from it.
-#}
{% macro _chat_choice(response) %}
    {{ return(adapter.dispatch('_chat_choice', 'labelcert')(response, 'chr(32) || chr(9) || chr(10) || chr(13)')) }}
{% endmacro %}

{% macro default___chat_choice(response, blanks) %}
    {% set at = "try_cast(" ~ response ~ " as json), '$.choices[0]." %}
    {% set terms = "try_cast(json_extract_string(" ~ at ~ "logprobs.content[*].logprob') as double[])" %}
    {% set logprob -%}
        case when list_count({{ terms }}) = json_array_length({{ at }}logprobs.content') then list_sum({{ terms }}) end
    {%- endset %}
    {{ return({
        'content': "trim(json_extract_string(" ~ at ~ "message.content'), " ~ blanks ~ ")",
        'refusal': "json_extract_string(" ~ at ~ "message.refusal')",
        'finish_reason': "json_extract_string(" ~ at ~ "finish_reason')",
        'logprob': logprob,
    }) }}
{% endmacro %}

{% macro postgres___chat_choice(response, blanks) %}
    {% set logprob -%}
        (
            select case when count(term) = count(*) then sum(cast(term as double precision)) end
            from jsonb_path_query(choice, '$.logprobs.content[*]') as token
            left join jsonb_path_query(token, '$.logprob ? (@.type() == "number")') as term on true
        )
    {%- endset %}
    {{ return({
        'content': "btrim(choice #>> '{message,content}', " ~ blanks ~ ")",
        'refusal': "choice #>> '{message,refusal}'",
        'finish_reason': "choice ->> 'finish_reason'",
        'logprob': logprob,
        'rows': "(select " ~ labelcert._try_jsonb(response) ~ " #> '{choices,0}' as choice offset 0) as parsed",
    }) }}
{% endmacro %}

{% macro spark___chat_choice(response, blanks) %}
    {% set at = "get_json_object(cast(" ~ response ~ " as string), '$.choices[0]." %}
    {% set tokens = "from_json(" ~ at ~ "logprobs.content'), 'array<struct<logprob: double>>')" %}
    {% set logprob -%}
        case
            when size({{ tokens }}) > 0
                then aggregate({{ tokens }}, cast(0 as double), (total, token) -> total + token.logprob)
        end
    {%- endset %}
    {{ return({
        'content': "btrim(" ~ at ~ "message.content'), " ~ blanks ~ ")",
        'refusal': at ~ "message.refusal')",
        'finish_reason': at ~ "finish_reason')",
        'logprob': logprob,
    }) }}
{% endmacro %}

{% macro snowflake___chat_choice(response, blanks) %}
    {% set at = "get_path(try_parse_json(to_varchar(" ~ response ~ ")), 'choices[0]." %}
    {% set tokens = "as_array(" ~ at ~ "logprobs.content'))" %}
    {% set logprob -%}
        case
            when array_size({{ tokens }}) > 0
                then reduce({{ tokens }}, cast(0 as double), (total, token) -> total + as_double(get(token, 'logprob')))
        end
    {%- endset %}
    {{ return({
        'content': "trim(cast(" ~ at ~ "message.content') as string), " ~ blanks ~ ")",
        'refusal': "cast(" ~ at ~ "message.refusal') as string)",
        'finish_reason': "cast(" ~ at ~ "finish_reason') as string)",
        'logprob': logprob,
    }) }}
{% endmacro %}

{% macro bigquery___chat_choice(response, blanks) %}
    {#- By way of text, whichever type is given: json_value on text garbles an escaped surrogate pair. -#}
    {% set text = "coalesce(json_value(to_json(" ~ response ~ ")), to_json_string(" ~ response ~ "))" %}
    {% set at = "safe.parse_json(" ~ text ~ ", wide_number_mode => 'round'), '$.choices[0]." %}
    {% set term = "safe_cast(json_value(token, '$.logprob') as float64)" %}
    {% set logprob -%}
        (
            select case when count({{ term }}) = count(*) then sum({{ term }}) end
            from unnest(json_query_array({{ at }}logprobs.content')) as token
        )
    {%- endset %}
    {{ return({
        'content': "trim(json_value(" ~ at ~ "message.content'), " ~ blanks ~ ")",
        'refusal': "json_value(" ~ at ~ "message.refusal')",
        'finish_reason': "json_value(" ~ at ~ "finish_reason')",
        'logprob': logprob,
    }) }}
{% endmacro %}
