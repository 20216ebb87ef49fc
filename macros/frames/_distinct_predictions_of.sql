{#-
    As `_predictions_of`, with each item once. It stops the build if two rows for an item disagree.
    Grouping by item is the costly part, and is left out where a quick hash shows that no item repeats.
-#}
{% macro _distinct_predictions_of(frames, predictions, vocabulary) -%}
    {%- set rows = labelcert._predictions_of(frames, predictions) -%}
    {%- set frame_key = ['cast(frame_id as ' ~ labelcert._type('string') ~ ')'] if frames | length > 1 else [] -%}
    {%- set repeats -%}
        select count(*) - count(distinct {{ labelcert._quick_hash(['item_id'] + frame_key) }}) as repeat_count
        from ({{ rows }}) as predictions
    {%- endset -%}
    {%- if not labelcert._rows(repeats)[0].repeat_count -%}
        {{ return(rows) }}
    {%- endif -%}

    {%- set conflicts -%}
        select predictions.frame_id, predictions.item_id, min(predictions.label) as one, max(predictions.label) as other
        from ({{ rows }}) as predictions
        left join {{ vocabulary }} as vocabulary
            on predictions.task = vocabulary.task and predictions.label = vocabulary.spelling
        group by predictions.frame_id, predictions.item_id
        having
            min(coalesce(vocabulary.label_key, '')) <> max(coalesce(vocabulary.label_key, ''))
            or min(coalesce(predictions.confidence, -1e301)) <> max(coalesce(predictions.confidence, -1e301))
        limit 1
    {%- endset -%}
    {%- for row in labelcert._rows(conflicts) -%}
        {%- set source = (frames | selectattr('frame_id', '==', row.frame_id) | first).source -%}
        {%- set what = 'confidences' if row.one == row.other
            else "labels, '" ~ row.one ~ "' and '" ~ row.other ~ "'," -%}
        {%- do labelcert._refuse(
            "labelcert_predictions has two different " ~ what ~ " from " ~ source ~ " for item '" ~ row.item_id
            ~ "' under one version; keep one row, or tell them apart by source, model_version or prompt_version"
        ) -%}
    {%- endfor -%}

    select frame_id, salt, task, period, item_id, min(label) as label, min(confidence) as confidence
    from ({{ rows }}) as predictions
    group by frame_id, salt, task, period, item_id
{%- endmacro %}
