{#-
    Postgres only: a value as jsonb, or NULL if the cast would fail. Postgres 15 has no function that tells, so this
    checks the grammar: each string becomes \x01 and each other value \x02, from the inside out, until one is left.
    jsonb cannot hold \u0000 or half of a surrogate pair.
-#}
{% macro _try_jsonb(value) -%}
    {%- set hex, item = '[0-9a-fA-F]', '[\\x01\\x02]' -%}
    {%- set unicode -%}
        u(?!0000|[dD][89a-fA-F]){{ hex }}{4}|u[dD][89abAB]{{ hex }}{2}\\u[dD][c-fC-F]{{ hex }}{2}
    {%- endset -%}
    {%- set string -%} "(?:[^"\\\x01-\x1f]|\\(?:["\\/bfnrt]|{{ unicode }}))*" {%- endset -%}
    {%- set scalar -%} true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3})? {%- endset -%}
    {%- set nest -%} \[(?:{{ item }}(?:,{{ item }})*)?\]|\{(?:\x01:{{ item }}(?:,\x01:{{ item }})*)?\} {%- endset -%}
    (
        select
            case
                when is_jsonb then cast(body as jsonb)
                when body !~ '{{ item }}' and exists (
                    with recursive steps (shape) as (
                        select translate(
                            regexp_replace(
                                regexp_replace(body, '{{ string }}', chr(1), 'g'), '{{ scalar }}', chr(2), 'g'
                            ),
                            chr(32) || chr(9) || chr(10) || chr(13),
                            ''
                        )
                        union
                        select regexp_replace(shape, '{{ nest }}', chr(2), 'g') from steps
                    )
                    select 1 from steps where shape = chr(2)
                ) then cast(body as jsonb)
            end
        from (
            select cast({{ value }} as text) as body, pg_typeof({{ value }}) = cast('jsonb' as regtype) as is_jsonb
            offset 0
        ) as given
    )
{%- endmacro %}
