{#- The rows of a working table that belong in a ledger and are not there yet. So running a ledger twice adds them once. -#}
{% macro _unrecorded(ledger, working) -%}
    {%- set belongs, keys = {
        'labelcert_ledger_answers': ('is_new', ['load_number']),
        'labelcert_ledger_looks': ("record = 'look'", ['test_key', 'sample_size']),
        'labelcert_ledger_requests': ("record = 'request'", ['task', 'period', 'item_id', 'batch_number']),
        'labelcert_ledger_tiers': ("record = 'frozen threshold'", ['test_key']),
        'labelcert_certificate_history': ("record = 'certificate'", ['contract_id', 'period', 'revision']),
    }[ledger] -%}
    select
        {%- for column in labelcert._column_types(ledger) %}
        decided.{{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
    from {{ working }} as decided
    left join (select distinct {{ keys | join(', ') }} from {{ labelcert._ledger(ledger) }} as ledger) as recorded
        {%- for key in keys %}
        {{ 'on' if loop.first else 'and' }} decided.{{ key }} = recorded.{{ key }}
        {%- endfor %}
    where decided.{{ belongs }} and recorded.{{ keys[0] }} is null
{%- endmacro %}
