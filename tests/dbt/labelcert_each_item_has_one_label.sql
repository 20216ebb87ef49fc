{{ config(enabled=project_name == 'labelcert') }}

select
    contract_id,
    period,
    item_id
from {{ ref('labelcert_labels') }}
group by contract_id, period, item_id
having count(*) > 1 or count(label) <> count(case when decision in ('human', 'machine') then 1 end)
