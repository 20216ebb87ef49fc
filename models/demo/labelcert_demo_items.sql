select
    'moderation' as task,
    item_id,
    country,
    views
from {{ ref('labelcert_demo_moderation') }}
