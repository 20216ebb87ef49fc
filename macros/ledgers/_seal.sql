{#- The statement that records how many rows a ledger holds, unless its last seal already does. -#}
{% macro _seal(name, relation) -%}
    {%- set seals = labelcert._find('labelcert_ledger_seals') -%}
    insert into {{ seals }}
    select '{{ name }}', coalesce(latest.seal_number, 0) + 1, counted.row_count, {{ labelcert._format_version() }}
    from (select count(*) as row_count from {{ relation }} as ledger_rows) as counted
    left join (
        select seal_number, row_count from {{ seals }} where ledger = '{{ name }}' order by seal_number desc limit 1
    ) as latest on 1 = 1
    where latest.row_count is null or latest.row_count <> counted.row_count
{%- endmacro %}
