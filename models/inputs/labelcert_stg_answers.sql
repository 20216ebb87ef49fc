{% set human_labels = labelcert._input('labelcert_human_labels') %}
{% set slices = ref('labelcert_int_slices') %}

with imported as (
    select * from {{ ref('labelcert_imported_answers') }}
),

loaded as (
    select
        task,
        item_id,
        annotator_id,
        label,
        case when is_blind then 'true' else 'false' end as blindness,
        labeled_at,
        cast(null as {{ labelcert._type('string') }}) as annotator_group,
        cast(null as {{ labelcert._type('double') }}) as inclusion_probability
    from imported
    {% if human_labels %}
        {% set columns = labelcert._columns(
            'labelcert_human_labels', human_labels, ['item_id', 'annotator_id', 'label', 'is_blind'],
            {'inclusion_probability': 'double', 'labeled_at': 'timestamp'}
        ) %}
        union all
        select
            {{ labelcert._task_of(columns, slices) }} as task,
            {{ labelcert._as_text(columns, 'item_id') }} as item_id,
            {{ labelcert._as_text(columns, 'annotator_id') }} as annotator_id,
            {{ labelcert._as_text(columns, 'label') }} as label,
            lower(trim({{ labelcert._as_text(columns, 'is_blind') }})) as blindness,
            {{ labelcert._as_text(columns, 'labeled_at') }} as labeled_at,
            {{ labelcert._as_text(columns, 'annotator_group') }} as annotator_group,
            {{ labelcert._as_number(columns, 'inclusion_probability') }} as inclusion_probability
        from {{ human_labels }}
    {% endif %}
)

select distinct
    task,
    item_id,
    annotator_id,
    coalesce(label, '') as label,
    case
        when blindness in ('true', 't', 'yes', 'y', '1') then true
        when coalesce(blindness, '') in ('false', 'f', 'no', 'n', '0', '') then false
    end as is_blind,
    cast(nullif(trim(labeled_at), '') as timestamp) as labeled_at,
    annotator_group,
    inclusion_probability
from loaded
-- A spreadsheet's empty rows are not answers.
where coalesce(item_id, '') <> '' or coalesce(label, '') <> ''
