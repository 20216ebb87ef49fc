{% set labels = ['positive', 'negative'] %}

select
    item_id,
    response ->> 'model' as source,
    prompt_version,
    {{ labelcert.chat_label('response', labels) }} as label,
    {{ labelcert.chat_confidence('response', labels) }} as confidence
from {{ source('raw', 'responses') }}
