{#-
    The items that people have labelled, by cell. Their rows are not handed over as the machine's, so a selective-risk
    test must know what was taken out. A frame of which under a thousandth is labelled is not read, as that is too
    little to matter.
-#}
{% set requests = labelcert._ledger('labelcert_ledger_requests') %}
{% set labelled %}
    select
        final_labels.*,
        requests.period as asked_in
    from {{ ref('labelcert_int_final_labels') }} as final_labels
    left join (
        select task, item_id, min(period) as period from {{ requests }} as requests
        where answers_before = 0
        group by task, item_id
    ) as requests on final_labels.task = requests.task and final_labels.item_id = requests.item_id
{% endset %}
{% set tested %}
    select frames.frame_id, frames.cuts
    from {{ ref('labelcert_ledger_frames') }} as frames
    inner join (
        select task, asked_in, count(distinct item_id) as labelled_count from ({{ labelled }}) as labelled
        group by task, asked_in
    ) as counted on frames.task = counted.task
    where
        frames.frame_id in (select frame_id from {{ ref('labelcert_int_plan') }} where kind = 'selective_risk')
        and coalesce(counted.asked_in, frames.period) = frames.period
    group by frames.frame_id, frames.cuts, frames.item_count
    having 1000 * sum(counted.labelled_count) >= frames.item_count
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
            case when labelled.is_reference then labelled.label_key end as reference_key,
            labelled.is_reference and labelled.asked_in is not null as is_asked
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
        reference_key,
        is_asked,
        count(*) as item_count
    from compared
    group by frame_id, annotators_per_item, label, band, segment, weight_class, earlier_class, reference_key, is_asked
{% endif %}
