with tone as (
    select * from {{ ref('labelcert_demo_tone') }}
),

labels as (
    select 'rude' as label
    union all
    select 'civil' as label
)

select
    'tone' as task,
    'llm' as source,
    tone.item_id,
    labels.label,
    case when labels.label = 'rude' then tone.rude_probability else 1 - tone.rude_probability end as probability
from tone
cross join labels
