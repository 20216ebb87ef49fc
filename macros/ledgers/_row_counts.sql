{#- A query for each ledger's row count, beside its last seal. `relations` maps the ledgers' names to their rows. -#}
{% macro _row_counts(relations) -%}
    select counted.ledger, counted.row_count, seals.row_count as sealed_count, seals.seal_number, seals.format_version
    from (
        {%- for name, relation in relations.items() %}
        select '{{ name }}' as ledger, count(*) as row_count from {{ relation }} as ledger_rows
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    ) as counted
    left join (
        select *, row_number() over (partition by ledger order by seal_number desc) as recency
        from {{ labelcert._ledger('labelcert_ledger_seals') }} as seals
    ) as seals on counted.ledger = seals.ledger and seals.recency = 1
{%- endmacro %}
