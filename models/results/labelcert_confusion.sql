{#-
    The bounds are Fay and Feuer's (1997) gamma interval, in the Wilson-Hilferty form, for the unsampled items that a
    pair's sampled ones stand for. So a census is exact. The upper one allows for one more item of the greatest weight,
    and for every unresolved item with that machine label. A sample that stands for only some of the items, as a
    comparison's or a second stage's does, has no rows.
-#}
with tests as (
    select * from {{ ref('labelcert_int_decisions') }}
    where record = 'test' and stands_for_frame
),

weighted as (
    select
        contract_id,
        period,
        source,
        machine_label,
        human_label,
        1 / inclusion_probability - 1 as unsampled,
        max(1 / inclusion_probability - 1) over (partition by contract_id, period, source) as heaviest,
        sum(case when human_label is null then 1 / inclusion_probability else 0 end) over (
            partition by contract_id, period, source, machine_label
        ) as unresolved
    from {{ ref('labelcert_sample') }}
),

pairs as (
    select
        contract_id,
        period,
        source,
        machine_label,
        human_label,
        count(*) as raw_count,
        max(unresolved) as unresolved,
        sum(unsampled) as low_mean,
        sum(unsampled) + max(heaviest) as high_mean,
        -- Each is a gamma's variance over its squared mean.
        sum(power(unsampled, 2)) / greatest(power(sum(unsampled), 2), 1e-18) as low_spread,
        (sum(power(unsampled, 2)) + power(max(heaviest), 2))
        / greatest(power(sum(unsampled) + max(heaviest), 2), 1e-18) as high_spread
    from weighted
    where human_label is not null
    group by contract_id, period, source, machine_label, human_label
),

bounded as (
    select
        pairs.*,
        tests.task,
        tests.items_in_frame,
        pairs.raw_count + pairs.low_mean as weighted_count,
        pairs.raw_count + pairs.low_mean
        * power(greatest(1 - pairs.low_spread / 9 - tests.normal_quantile * sqrt(pairs.low_spread) / 3, 0), 3)
            as lower_bound,
        pairs.raw_count + pairs.unresolved + pairs.high_mean
        * power(1 - pairs.high_spread / 9 + tests.normal_quantile * sqrt(pairs.high_spread) / 3, 3) as upper_bound
    from pairs
    inner join tests
        on pairs.contract_id = tests.contract_id and pairs.period = tests.period and pairs.source = tests.source
)

-- Rounded, since the last bits of a sum depend on the order of its rows.
select
    contract_id,
    task,
    period,
    source,
    machine_label,
    human_label,
    raw_count,
    round(weighted_count * 1000000) / 1000000 as weighted_count,
    round(lower_bound * 1000000) / 1000000 as lower_bound,
    round(least(upper_bound, greatest(items_in_frame, weighted_count)) * 1000000) / 1000000 as upper_bound
from bounded
