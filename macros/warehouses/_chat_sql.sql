{#-
    The pieces of SQL from which the chat macros are made. None fails on text that is not JSON.

    field           the key FIELD of the JSON text OBJECT, as text
    dotall          what starts a pattern in which a dot matches a line break too
    matched         the length of the start of {0} that the pattern {1} matches, or 0
    size            the number of the tokens {0}
    written         their texts, joined
    logprob         the sum for those that overlap the characters from {1} up to {2}, or to the end if that is NULL.
                    It is NULL if a term is missing or there is none.
    let             {2}, in which the name {0} stands for {1}.
    is_variant      whether such a name has lost its type
    pair            a struct of a label and a confidence. DuckDB works it out once for both macros.

    `_chat_parts` needs these too, so DuckDB does not:

    parse           RESPONSE, which is JSON or JSON text, ready for the rest
    member          the key {1} of {0}
    first, last     an element of the array {0}
    text            {0} as text
    spoken          the joined texts of the array {0} of Gemini's parts, without the thoughts
    tokens          a JSON array of tokens, ready for `size`, `written` and `logprob`
-#}
{% macro _chat_sql() %}
    {{ return(adapter.dispatch('_chat_sql', 'labelcert')()) }}
{% endmacro %}

{% macro default___chat_sql() %}
    {#- Every DuckDB that has `try` has `lambda`, and the latest have no arrow. -#}
    {% set step = 'lambda _so_far, _token:' if labelcert._has_try() else '(_so_far, _token) ->' %}
    {#- A missing term is NaN on the way, which no sum passes over. -#}
    {% set nan = "cast('nan' as double)" %}
    {% set term = 'coalesce(_token.logprob, _token.logProbability, _token.log_probability, ' ~ nan ~ ')' %}
    {% set total -%}
        case
            when {1} = 0 then list_sum([{{ term }} for _token in {0}])
            else list_reduce(
                list_prepend(
                    struct_pack(width := 0, total := cast(null as double)),
                    [struct_pack(width := coalesce(length(_token.token), 0), total := {{ term }}) for _token in {0}]
                ),
                {{ step }} struct_pack(
                    width := _so_far.width + _token.width,
                    total := case
                        when _so_far.width + _token.width > {1} and coalesce(_so_far.width < {2}, true)
                            then coalesce(_so_far.total, 0) + _token.total
                        else _so_far.total
                    end
                )
            ).total
        end
    {%- endset %}
    {#- `nullif` works out its first argument twice, so it gets a name. -#}
    {% set logprob = '[nullif(_sum, ' ~ nan ~ ') for _sum in [' ~ total ~ ']][1]' %}
    {{ return({
        'field': labelcert._try_json('json_extract_string', 'OBJECT', "'$.FIELD'"),
        'dotall': '(?s)',
        'matched': 'coalesce(length(regexp_extract({0}, {1})), 0)',
        'size': 'len({0})',
        'written': "list_aggr([_token.token for _token in {0}], 'string_agg', '')",
        'logprob': logprob,
        'let': '[{2} for {0} in [{1}]][1]',
        'pair': 'struct_pack(label := {0}, confidence := {1})',
    }) }}
{% endmacro %}

{% macro postgres___chat_sql() %}
    {% set tokens = 'jsonb_array_elements({0}) with ordinality as listed (token, n)' %}
    {% set logprob -%}
        (
            select case when count(term) = count(*) then sum(term) end
            from (
                select
                    case when jsonb_typeof(stated) = 'number' then cast(stated as double precision) end as term,
                    length(token ->> 'token') as width,
                    sum(length(token ->> 'token')) over (order by n) as reach
                from {{ tokens }},
                    coalesce(token -> 'logprob', token -> 'logProbability', token -> 'log_probability') as stated
            ) as placed
            where {1} = 0 or (reach > {1} and coalesce(reach - width < {2}, true))
        )
    {%- endset %}
    {{ return({
        'parse': labelcert._try_jsonb('RESPONSE'),
        'member': "{0} -> '{1}'",
        'first': '{0} -> 0',
        'last': '{0} -> -1',
        'text': '({0} #>> cast(array[] as text[]))',
        'field': '(' ~ labelcert._try_jsonb('OBJECT') ~ " ->> 'FIELD')",
        'dotall': '',
        'matched': "coalesce(length(substring({0} from '(' || {1} || ')')), 0)",
        'spoken': "(select string_agg(part ->> 'text', '' order by n) from jsonb_path_query({0}, '$[*]') with ordinality "
            ~ "as listed (part, n) where part ->> 'thought' is distinct from 'true')",
        'tokens': "jsonb_path_query_array({0}, '$[*]')",
        'size': 'jsonb_array_length({0})',
        'written': "(select string_agg(token ->> 'token', '' order by n) from " ~ tokens ~ ')',
        'logprob': logprob,
        'let': '(select {2} from (select {1} as {0} offset 0) as {0}_row)',
    }) }}
{% endmacro %}

{% macro spark___chat_sql() %}
    {% set is_own = '{1} = 0 or (so_far.reach + length(t.token) > {1} and coalesce(so_far.reach < {2}, true))' %}
    {% set logprob -%}
        aggregate(
            {0},
            named_struct('reach', 0, 'terms', 0, 'total', cast(0 as double)),
            (so_far, t) -> named_struct(
                'reach', so_far.reach + coalesce(length(t.token), 0),
                'terms', so_far.terms + case when {{ is_own }} then 1 else 0 end,
                'total', so_far.total
                    + case when {{ is_own }} then coalesce(t.logprob, t.logProbability, t.log_probability) else 0 end
            ),
            so_far -> case when so_far.terms > 0 then so_far.total end
        )
    {%- endset %}
    {{ return({
        'parse': 'cast(RESPONSE as string)',
        'member': "get_json_object({0}, '$.{1}')",
        'first': "get_json_object({0}, '$[0]')",
        'last': "try_element_at(from_json({0}, 'array<string>'), -1)",
        'text': '{0}',
        'field': "get_json_object(OBJECT, '$.FIELD')",
        'dotall': '(?s)',
        'matched': 'coalesce(length(regexp_extract({0}, {1}, 0)), 0)',
        'spoken': "array_join(transform(from_json({0}, 'array<string>'), part -> case when "
            ~ "get_json_object(part, '$.thought') = 'true' then '' else get_json_object(part, '$.text') end), '')",
        'tokens': "from_json({0}, 'array<struct<token: string, logprob: double, logProbability: double, "
            ~ "log_probability: double>>')",
        'size': 'size({0})',
        'written': "array_join(transform({0}, t -> t.token), '')",
        'logprob': logprob,
        'let': 'transform(array({1}), {0} -> {2})[0]',
    }) }}
{% endmacro %}

{% macro snowflake___chat_sql() %}
    {#- The ends travel in the accumulator, so that the lambda needs no column. -#}
    {% set width = "coalesce(length(cast(get(t, 'token') as string)), 0)" %}
    {% set term = "as_double(coalesce(get(t, 'logprob'), get(t, 'logProbability'), get(t, 'log_probability')))" %}
    {% set before, left = 'as_double(get(so_far, 0))', 'as_double(get(so_far, 1))' %}
    {% set is_own = width ~ ' > ' ~ before ~ ' and ' ~ left ~ ' > 0' %}
    {% set logprob -%}
        case when array_size(as_array({0})) > 0 then as_double(get(reduce(
            as_array({0}),
            array_construct(case when {1} = 0 then -1 else {1} end, coalesce({2}, 1e9), 0),
            (so_far, t) -> array_construct(
                {{ before }} - {{ width }},
                {{ left }} - {{ width }},
                as_double(get(so_far, 2)) + case when {{ is_own }} then {{ term }} else 0 end
            )
        ), 2)) end
    {%- endset %}
    {{ return({
        'parse': 'try_parse_json(to_varchar(RESPONSE))',
        'member': "get({0}, '{1}')",
        'first': 'get({0}, 0)',
        'last': 'get(array_slice(as_array({0}), -1, 1000000), 0)',
        'text': 'cast({0} as string)',
        'field': "cast(get(try_parse_json(OBJECT), 'FIELD') as string)",
        'dotall': '',
        'matched': "coalesce(length(regexp_substr({0}, {1}, 1, 1, 's')), 0)",
        'spoken': "array_to_string(transform(as_array({0}), part -> case when cast(get(part, 'thought') as string) = 'true' "
            ~ "then '' else coalesce(cast(get(part, 'text') as string), '') end), '')",
        'tokens': 'as_array({0})',
        'size': 'array_size(as_array({0}))',
        'written': "array_to_string(transform(as_array({0}), t -> get(t, 'token')), '')",
        'logprob': logprob,
        'let': 'get(transform(array_construct({1}), {0} -> {2}), 0)',
        'is_variant': true,
    }) }}
{% endmacro %}

{% macro bigquery___chat_sql() %}
    {% set tokens, width = 'unnest({0}) as token with offset as n', "length(json_value(token, '$.token'))" %}
    {% set logprob -%}
        (
            select case when count(term) = count(*) then sum(term) end
            from (
                select
                    safe_cast(coalesce(
                        json_value(token, '$.logprob'),
                        json_value(token, '$.logProbability'),
                        json_value(token, '$.log_probability')
                    ) as float64) as term,
                    {{ width }} as width,
                    sum({{ width }}) over (order by n) as reach
                from {{ tokens }}
            )
            where {1} = 0 or (reach > {1} and coalesce(reach - width < {2}, true))
        )
    {%- endset %}
    {% set as_text = "coalesce(json_value({0}), nullif(to_json_string({0}), 'null'))" %}
    {#- By way of text, whichever type is given: json_value on text garbles an escaped surrogate pair. -#}
    {{ return({
        'parse': 'safe.parse_json(coalesce(json_value(to_json(RESPONSE)), to_json_string(RESPONSE)), '
            ~ "wide_number_mode => 'round')",
        'member': "json_query({0}, '$.{1}')",
        'first': "json_query({0}, '$[0]')",
        'last': 'array_reverse(json_query_array({0}))[safe_offset(0)]',
        'text': as_text,
        'field': as_text.format("json_query(safe.parse_json(OBJECT, wide_number_mode => 'round'), '$.FIELD')"),
        'dotall': '(?s)',
        'matched': "coalesce(length({0}) - length(regexp_replace({0}, {1}, '')), 0)",
        'spoken': "(select string_agg(json_value(part, '$.text'), '' order by n) from unnest(json_query_array({0})) as part "
            ~ "with offset as n where json_value(part, '$.thought') is distinct from 'true')",
        'tokens': 'json_query_array({0})',
        'size': 'array_length({0})',
        'written': "(select string_agg(json_value(token, '$.token'), '' order by n) from " ~ tokens ~ ')',
        'logprob': logprob,
        'let': '(select {2} from (select {1} as {0}))',
    }) }}
{% endmacro %}
