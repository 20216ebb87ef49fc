{#-
    The items that people have labelled, by cell. Their rows are not handed over as the machine's, so a selective-risk
    test must know what was taken out. Only frames of tasks with answers from outside the queue are read.
-#}
{% set labelled %}
    select
        final_labels.*,
        final_labels.is_reference and requests.item_id is not null as is_asked
    from {{ ref('labelcert_int_final_labels') }} as final_labels
    left join (
        select distinct task, item_id from {{ labelcert._ledger('labelcert_ledger_requests') }} as requests
        where answers_before = 0
    ) as requests on final_labels.task = requests.task and final_labels.item_id = requests.item_id
{% endset %}
{% set tested %}
    select frame_id, cuts from {{ ref('labelcert_ledger_frames') }}
    where
        frame_id in (select frame_id from {{ ref('labelcert_int_plan') }} where kind = 'selective_risk')
        and task in (select task from ({{ labelled }}) as labelled where not is_asked)
{% endset %}
{% set frames, frame_items = labelcert._rows(tested), ref('labelcert_ledger_frame_items') %}

{% if not frames %}
    {{ labelcert._no_rows(model.name) }}
{% else %}
    with labelled as (
        {{ labelled }}
    ),

    frames as (
        select * from {{ ref('labelcert_ledger_frames') }}
    ),

    labelled_items as (
        select
            *,
            {{ labelcert._cell_of(frames) }}
        from {{ frame_items }}
        where {{ labelcert._is_one_of(frames) }} and item_id in (select labelled.item_id from labelled)
    ),

    compared as (
        select
            labelled_items.frame_id,
            labelled.annotators_per_item,
            labelled_items.label,
            cast(labelled_items.band as bigint) as band,
            coalesce(labelled_items.segment, 'all') as segment,
            cast(labelled_items.weight_class as bigint) as weight_class,
            labelled_items.earlier_class,
            labelled.label_key as human_key,
            labelled.is_asked
        from labelled_items
        inner join frames on labelled_items.frame_id = frames.frame_id
        inner join labelled
            on
                frames.task = labelled.task
                and frames.reading = labelled.reading
                and labelled_items.item_id = labelled.item_id
    )

    select
        frame_id,
        annotators_per_item,
        label,
        band,
        segment,
        weight_class,
        earlier_class,
        human_key,
        is_asked,
        count(*) as item_count
    from compared
    group by frame_id, annotators_per_item, label, band, segment, weight_class, earlier_class, human_key, is_asked
{% endif %}
