{#- The labels that need no declaring, beside those of the predictions. `labelcert import` has checked its own. -#}
with imported as (
    select * from {{ ref('labelcert_imported_answers') }}
),

probabilities as (
    select * from {{ ref('labelcert_stg_probabilities') }}
),

already_read as (
    select * from {{ labelcert._ledger('labelcert_ledger_answers') }} as ledger
),

uses as (
    {% for name in ('imported', 'probabilities', 'already_read') %}
        {{ 'union all' if not loop.first }}
        select
            task,
            label
        from {{ name }}
    {% endfor %}
)

select distinct
    task,
    label
from uses
where task is not null and label is not null
