{#- The checks that take a pass over an input. Python makes the others on the tallies, which these keep small. -#}
{% macro _check_inputs(predictions, slices, answers, probabilities) %}
    {% if not labelcert._is_running() %}
        {{ return('') }}
    {% endif %}
    {% set limits, no_text = labelcert._python().limits, 'cast(null as ' ~ labelcert._type('string') ~ ')' %}
    {% set findings %}
        with distributions as (
            select task, item_id, sum(probability) as total, min(coalesce(probability, -1)) as least_probability
            from {{ probabilities }}
            group by task, source, item_id
        )

        select 'too many labels' as problem, min(example_item) as item_id, task, count(distinct label) as row_count
        from {{ slices }}
        group by task
        having count(distinct label) > {{ limits.MAX_LABELS }}

        {% for problem, rows, condition, most in [
            ('too many answers', answers, '1 = 1', limits.MAX_ANSWER_ROWS),
            ('inclusion probability', answers, 'inclusion_probability <= 0 or inclusion_probability > 1', 0),
            ('no distribution', 'distributions',
                'least_probability < 0 or abs(total - 1) > ' ~ limits.PROBABILITY_TOLERANCE, 0),
            ('probability without task', 'distributions', 'task is null', 0),
        ] %}
        union all
        select '{{ problem }}', min(item_id), {{ no_text }}, count(*) from {{ rows }}
        where {{ condition }}
        having count(*) > {{ most }}
        {% endfor %}

        union all
        select 'several periods', {{ no_text }}, task, count(distinct period) from {{ slices }}
        group by task
        having count(distinct period) > 1
    {% endset %}
    {% set found = labelcert._rows(findings) %}
    {% for row in found | rejectattr('problem', 'eq', 'several periods') | sort(attribute='problem') %}
        {% do labelcert._refuse(labelcert._python().message(row.problem, row)) %}
    {% endfor %}

    {#- An answer serves its item in every period, so an id must not stand for one thing this week and another the next. -#}
    {% set relabelled %}
        select 'relabelled' as problem, item_id
        from {{ predictions }}
        where item_id in (select answers.item_id from {{ answers }} as answers)
        group by task, source, model_version, prompt_version, item_id
        having min(period) <> max(period) and min(lower(trim(label))) <> max(lower(trim(label)))
        order by item_id
        limit 1
    {% endset %}
    {% do labelcert._refuse_any(relabelled) if found %}
{% endmacro %}
