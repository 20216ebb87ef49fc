{#- The statement that records each ledger's row count and format, unless its last seal already does. -#}
{% macro _seal_all(relations) -%}
    {%- set seals = labelcert._find('labelcert_ledger_seals') -%}
    insert into {{ seals }} (ledger, seal_number, row_count, format_version, target)
    select
        ledger,
        coalesce(seal_number, 0) + 1,
        row_count,
        {{ labelcert._format_version() }},
        {{ labelcert._python().literal(labelcert._target()) }}
    from ({{ labelcert._row_counts(relations) }}) as row_counts
    where sealed_count is null or sealed_count <> row_count or format_version <> {{ labelcert._format_version() }}
{%- endmacro %}
