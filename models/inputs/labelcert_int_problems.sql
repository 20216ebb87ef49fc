{#- One row for each rule that the inputs break. The next model stops the build if there are any. -#}
{% set most_labels, most_answers = 10000, 2000000 %}
{% set string = labelcert._type('string') %}
{% set slices = ref('labelcert_int_slices') %}
{% set has_periods = labelcert._rows(
    'select task from ' ~ slices ~ ' group by task having count(distinct period) > 1'
) %}

with slices as (
    select * from {{ slices }}
),

predictions as (
    select * from {{ ref('labelcert_stg_predictions') }}
    where 1 = {{ 1 if has_periods else 0 }}
),

answers as (
    select * from {{ ref('labelcert_stg_answers') }}
),

probabilities as (
    select * from {{ ref('labelcert_stg_probabilities') }}
),

tasks as (
    select distinct task from slices
),

distributions as (
    select
        task,
        item_id,
        sum(probability) as total,
        min(coalesce(probability, -1)) as least_probability
    from probabilities
    group by task, source, item_id
),

-- An answer serves its item in every period, so an id must not stand for one thing this week and another the next.
relabelled as (
    select item_id
    from predictions
    where item_id in (select answers.item_id from answers)
    group by task, source, model_version, prompt_version, item_id
    having min(period) <> max(period) and min(lower(trim(label))) <> max(lower(trim(label)))
),

findings as (
    select
        'labelcert_predictions gives item "' || min(item_id) || '" different labels in different periods; '
        || 'if it is judged anew in each, put the period in its item_id, in every input' as message
    from relabelled

    union all
    select
        'labelcert_predictions has a row whose item_id is NULL, with the label "' || min(label)
        || '"; give every row an id' as message
    from slices
    where id_count < row_count

    union all
    select
        'labelcert_predictions has a NULL source or task for item "' || min(example_item)
        || '"; fill it in on every row' as message
    from slices
    where source is null or task is null

    union all
    select
        'labelcert_predictions has ' || cast(count(distinct label) as {{ string }}) || ' different labels on task "'
        || task || '", as for item "' || min(example_item)
        || '", and the limit is {{ most_labels }}; map free text to classes, or round scores' as message
    from slices
    group by task
    having count(distinct label) > {{ most_labels }}

    union all
    select
        'labelcert_human_labels has ' || cast(count(*) as {{ string }})
        || ' rows, and the limit is {{ most_answers }}; leave out the periods that are closed' as message
    from answers
    having count(*) > {{ most_answers }}

    union all
    select
        'labelcert_human_labels has a row without an item_id, with the label "' || min(label)
        || '"; fill in the id, or remove the row' as message
    from answers
    where coalesce(item_id, '') = ''

    union all
    select
        'labelcert_human_labels has no annotator_id for item "' || min(item_id)
        || '"; name who answered, with one fixed name if you do not know' as message
    from answers
    where coalesce(annotator_id, '') = ''

    union all
    select
        'labelcert_human_labels does not say which task the answer for item "' || min(item_id)
        || '" is for; fill in its task column' as message
    from answers
    where task is null

    union all
    select
        'labelcert_human_labels has only tasks that labelcert_predictions lacks, such as "' || min(answers.task)
        || '" for item "' || min(answers.item_id) || '"; use the same task column in both, or in neither' as message
    from answers
    left join tasks on answers.task = tasks.task
    having count(tasks.task) = 0 and (select count(*) from slices) > 0

    union all
    select
        'labelcert_human_labels has an is_blind that is neither true nor false for item "' || min(item_id)
        || '"; give a boolean' as message
    from answers
    where is_blind is null

    union all
    select
        'labelcert_human_labels has an inclusion_probability of 0 or less, or above 1, for item "' || min(item_id)
        || '"; give the chance with which the item was drawn' as message
    from answers
    where inclusion_probability <= 0 or inclusion_probability > 1

    union all
    select
        'labelcert_probabilities does not sum to 1 for item "' || min(item_id)
        || '", or has a NULL or negative probability; give each label one row, and scale them to sum to 1' as message
    from distributions
    where abs(total - 1) > 0.011 or least_probability < 0

    union all
    select
        'labelcert_probabilities does not say which task item "' || min(item_id)
        || '" is for; fill in its task column' as message
    from distributions
    where task is null
)

select message
from findings
where message is not null
