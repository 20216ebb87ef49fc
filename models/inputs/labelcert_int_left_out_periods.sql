{#- Where the annotators who are left out have answered. The frames are read only if the requests do not tell. -#}
{% set unplaced %}
    select distinct answers.task, answers.item_id, answers.annotator_id
    from {{ labelcert._ledger('labelcert_ledger_answers') }} as answers
    left join {{ labelcert._ledger('labelcert_ledger_requests') }} as requests
        on answers.task = requests.task and answers.item_id = requests.item_id
    where {{ labelcert._is_left_out('answers.annotator_id') }} and requests.item_id is null
{% endset %}

-- depends_on: {{ ref('labelcert_ledger_seals') }}
{% if not labelcert._rows(unplaced ~ ' limit 1') %}
    {{ labelcert._no_rows(model.name) }}
{% else %}
    with unplaced as (
        {{ unplaced }}
    )

    select distinct
        frames.task,
        frames.period,
        unplaced.annotator_id
    from {{ labelcert._ledger('labelcert_ledger_frame_items') }} as frame_items
    inner join {{ labelcert._ledger('labelcert_ledger_frames') }} as frames on frame_items.frame_id = frames.frame_id
    inner join unplaced on frames.task = unplaced.task and frame_items.item_id = unplaced.item_id
{% endif %}
