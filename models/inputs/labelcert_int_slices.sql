{#- The one pass over the predictions that every build makes. -#}
with predictions as (
    select * from {{ ref('labelcert_stg_predictions') }}
)

select
    task,
    period,
    source,
    model_version,
    prompt_version,
    label,
    count(*) as row_count,
    count(item_id) as id_count,
    min(item_id) as example_item,
    max(item_id) as last_item,
    {{ labelcert._fingerprint() }} as fingerprint
from predictions
group by task, period, source, model_version, prompt_version, label
