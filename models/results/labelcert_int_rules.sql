{#- Views read these, so a certified rule keeps nothing until the history holds its certificate. -#}
-- depends_on: {{ ref('labelcert_certificates') }}
with rules as (
    select * from {{ ref('labelcert_int_decisions') }}
    where record = 'rule'
),

history as (
    select * from {{ ref('labelcert_certificate_history') }}
)

select
    rules.contract_id,
    rules.task,
    rules.period,
    rules.source,
    rules.tier,
    rules.test_key,
    rules.frame_id,
    rules.model_version,
    rules.prompt_version,
    rules.spelling,
    rules.label,
    rules.next_source,
    rules.decision,
    rules.sampled_below,
    rules.tie_pieces,
    case when rules.decision = 'provisional' or history.revision is not null then rules.threshold end as threshold,
    rules.keeps_all and (rules.decision = 'provisional' or history.revision is not null) as keeps_all
from rules
left join history
    on rules.contract_id = history.contract_id and rules.period = history.period and rules.revision = history.revision
