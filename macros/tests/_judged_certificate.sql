{#-
    The certificate that a test looks at: that of `period`, or else the newest within `max_age` that is not waiting for
    answers, or else the latest. `labelcert status` chooses in the same way.
-#}
{% macro _judged_certificate(test_name, contract, period, max_age) %}
    {% set certificates = labelcert._result('labelcert_certificates') %}
    {% if max_age is not integer or max_age < 0 %}
        {% do labelcert._refuse(test_name ~ ': max_age is ' ~ max_age ~ '; give a number of periods, such as 1') %}
    {% elif max_age and period is not none %}
        {% do labelcert._refuse(test_name ~ ' has both period and max_age; remove one') %}
    {% elif execute %}
        select * from {{ certificates }}
        where
            contract_id = {{ labelcert._literal(contract) }}
            and {{ 'age <= ' ~ max_age if period is none else 'period = ' ~ labelcert._literal(period) }}
        order by case when status = 'insufficient' then 1 else 0 end, age
        limit 1
    {% endif %}
{% endmacro %}
