{#-
    Fails unless the contract is met, and the tested model has rows. `dbt build` then skips what lies downstream
    of the model.
-#}
{% test is_certified(model, contract, min_coverage=none, period=none, max_age=0) %}
    {{ return(adapter.dispatch('test_is_certified', 'labelcert')(model, contract, min_coverage, period, max_age)) }}
{% endtest %}

{% macro default__test_is_certified(tested, contract, min_coverage, period, max_age) %}
    {% if min_coverage is not none and (min_coverage is not number or min_coverage < 0 or min_coverage > 1) %}
        {% do labelcert._refuse('is_certified: min_coverage is ' ~ min_coverage ~ '; give a share such as 0.8') %}
    {% endif %}
    {% if execute %}
        {% do labelcert._warn_if_gate_is_loose('is_certified', 'labelcert_certificates') %}
    {% endif %}

    with certificate as (
        {{ labelcert._judged_certificate('is_certified', contract, period, max_age) }}
    ),

    tested_rows as (
        select 1 as found from {{ tested }} limit 1
    ),

    counts as (
        select
            (select count(*) from certificate) as certificate_count,
            (select count(*) from tested_rows) as row_count
    ),

    failures as (
        select 'no such contract or period' as failure from counts where certificate_count = 0
        union all
        select 'the tested model has no rows' as failure from counts where row_count = 0
        union all
        select status || ': ' || reason as failure from certificate where status <> 'met'
        {% if min_coverage is not none %}
        union all
        select 'coverage is below min_coverage' as failure from certificate
        where status = 'met' and coalesce(coverage, 0) < {{ min_coverage }}
        {% endif %}
        {{ labelcert._build_failures(labelcert._result('labelcert_certificates')) }}
    )

    -- `--empty` builds no rows anywhere, so there is nothing to hold back.
    select failure from failures where {{ '1 = 0' if flags.EMPTY else '1 = 1' }}
{% endmacro %}
