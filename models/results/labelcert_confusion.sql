{% set decimal, double = labelcert._type('decimal'), labelcert._type('double') %}

with sampled as (
    select * from {{ ref('labelcert_sample') }}
)

select
    contract_id,
    task,
    period,
    source,
    machine_label,
    human_label,
    count(*) as raw_count,
    -- Rounded, since the last bits of a sum depend on the order of its rows.
    cast(round(cast(sum(1 / inclusion_probability) as {{ decimal }}), 6) as {{ double }}) as weighted_count
from sampled
where human_label is not null
group by contract_id, task, period, source, machine_label, human_label
