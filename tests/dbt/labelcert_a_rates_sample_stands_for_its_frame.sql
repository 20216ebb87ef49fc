{{ config(enabled=project_name == 'labelcert') }}

with certificates as (
    select * from {{ ref('labelcert_certificates') }}
),

sampled as (
    select * from {{ ref('labelcert_sample') }}
)

select
    certificates.contract_id,
    certificates.period
from certificates
left join sampled
    on certificates.contract_id = sampled.contract_id and certificates.period = sampled.period
where certificates.kind = 'ppi' and certificates.status = 'met'
group by certificates.contract_id, certificates.period, certificates.items_in_frame
having abs(coalesce(sum(1 / sampled.inclusion_probability), 0) - certificates.items_in_frame) > 0.001
