{#-
    What `labelcert_cache_drift` has still to compare: each part of the frames whose predictions have changed, and each
    period in which a source has several versions. The latter have no parts, and a negative number for a frame_id.
-#}
{% macro _uncompared(slices, frames, compared) -%}
    {%- set no_text = 'cast(null as ' ~ labelcert._type('string') ~ ')' -%}
    with live as (
        select
            task, period, source, model_version, prompt_version,
            cast(sum(fingerprint) as bigint) as fingerprint,
            cast(sum(sum(fingerprint)) over (partition by task, period, source) as bigint) as all_fingerprints
        from {{ slices }}
        group by task, period, source, model_version, prompt_version
    ),

    parts as (
        select
            *,
            count(*) over (partition by coalesce(first_part, frame_id)) as part_count,
            sum(fingerprint) over (partition by coalesce(first_part, frame_id)) as frozen_fingerprint,
            max(case when first_part is null then content_key end) over (
                partition by coalesce(first_part, frame_id)
            ) as first_key
        from {{ frames }} as frames
    ),

    changed as (
        select
            parts.frame_id, parts.first_part, parts.salt, task, period, source, model_version, prompt_version,
            parts.first_key as content_key,
            parts.part_count,
            live.fingerprint,
            live.all_fingerprints - live.fingerprint as other_fingerprint
        from parts
        inner join live using (task, period, source, model_version, prompt_version)
        where live.fingerprint <> parts.frozen_fingerprint

        union all

        select
            -row_number() over (order by task, period, source), cast(null as bigint), {{ no_text }},
            task, period, source, {{ no_text }}, {{ no_text }}, '', 0,
            min(fingerprint), min(all_fingerprints) - min(fingerprint)
        from live
        group by task, period, source
        having count(*) > 1
    )

    select changed.*
    from changed
    left join {{ compared }} as compared
        on
            changed.content_key = compared.content_key
            and changed.part_count = compared.part_count
            and changed.fingerprint = compared.fingerprint
            and changed.other_fingerprint = compared.other_fingerprint
    where compared.content_key is null
{%- endmacro %}
