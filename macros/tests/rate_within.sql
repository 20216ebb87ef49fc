{#- Fails if a rate's whole interval lies below `min` or above `max`, or if there is no rate. -#}
{% test rate_within(model, contract, label, min=none, max=none, segment='all', period=none, max_age=0) %}
    {{ return(adapter.dispatch('test_rate_within', 'labelcert')(contract, label, min, max, segment, period, max_age)) }}
{% endtest %}

{% macro default__test_rate_within(contract, label, min, max, segment, period, max_age) %}
    {% set ends = [min, max] | reject('none') | list %}
    {% if not ends or ends | reject('number') | list or ends[0] > ends[-1] %}
        {% do labelcert._refuse('rate_within needs a number for min or max, or a range such as min: 0.01, max: 0.05') %}
    {% endif %}
    {% set certificate = labelcert._judged_certificate('rate_within', contract, period, max_age) %}
    {% set prevalence = labelcert._result('labelcert_prevalence') %}
    {% if prevalence is none %}
        {{ return("select 'labelcert_predictions is not set' as failure") }}
    {% endif %}
    {% if not execute %}
        {{ return('') }}
    {% endif %}
    {% do labelcert._warn_if_gate_is_loose('rate_within', 'labelcert_prevalence') %}

    with certificate as (
        {{ certificate }}
    ),

    rates as (
        select * from {{ prevalence }}
    ),

    rate as (
        select rates.* from rates
        inner join certificate on rates.contract_id = certificate.contract_id and rates.period = certificate.period
        where
            rates.segment = {{ labelcert._literal(segment) }}
            and lower(rates.label) = lower({{ labelcert._literal(label | string | trim) }})
            and rates.estimate is not null
    ),

    failures as (
        select 'there is no rate for this contract, period, segment and label' as failure
        from (select count(*) as rate_count from rate) as counts
        where rate_count = 0
        {% if min is not none %}
        union all
        select 'the rate is below min' as failure from rate where upper_bound < {{ min }}
        {% endif %}
        {% if max is not none %}
        union all
        select 'the rate is above max' as failure from rate where lower_bound > {{ max }}
        {% endif %}
        {{ labelcert._build_failures(prevalence) }}
    )

    select failure from failures where {{ '1 = 0' if flags.EMPTY else '1 = 1' }}
{% endmacro %}
