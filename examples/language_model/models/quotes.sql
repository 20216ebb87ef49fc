-- Two made-up systems that quote from a review: one takes its opening half, and the other the rest.
with sentences as (
    select distinct
        item_id,
        split_part(item_id, '_', 1) as review,
        cast(split_part(item_id, '_', 2) as integer) as place
    from {{ source('raw', 'responses') }}
)

select
    item_id,
    case when place <= median(place) over (partition by review) then 'opening' else 'closing' end as system
from sentences
