{#- The statement that records a ledger's row count and format, unless its last seal already does. -#}
{% macro _seal(name, relation) -%}
    {%- set seals = labelcert._find('labelcert_ledger_seals') -%}
    insert into {{ seals }} (ledger, seal_number, row_count, format_version, target)
    select
        counted.ledger,
        coalesce(latest.seal_number, 0) + 1,
        counted.row_count,
        {{ labelcert._format_version() }},
        {{ labelcert._python().literal(labelcert._target()) }}
    from (select '{{ name }}' as ledger, count(*) as row_count from {{ relation }} as ledger_rows) as counted
    left join (
        select * from {{ seals }} where ledger = '{{ name }}' order by seal_number desc limit 1
    ) as latest on counted.ledger = latest.ledger
    where
        latest.row_count is null
        or latest.row_count <> counted.row_count
        or latest.format_version <> {{ labelcert._format_version() }}
{%- endmacro %}
