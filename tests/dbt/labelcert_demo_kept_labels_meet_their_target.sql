{#- It holds once the demo's queue has run empty. -#}
{{ config(enabled=project_name == 'labelcert') }}

with kept as (
    select * from {{ ref('labelcert_labels') }}
    where contract_id = 'review_accuracy' and decision = 'machine'
),

reviews as (
    select * from {{ ref('labelcert_demo_reviews') }}
)

select count(*) as kept_labels
from kept
left join reviews on kept.item_id = cast(reviews.item_id as {{ labelcert._type('string') }})
having count(*) = 0 or 10 * count(case when kept.label = reviews.true_label then 1 end) < 9 * count(*)
