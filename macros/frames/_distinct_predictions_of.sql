{#-
    As `_predictions_of`, with each item once. It stops the build if two rows for an item disagree.
    Grouping by item is the costly part, and is left out where a quick hash shows that no item repeats.
-#}
{% macro _distinct_predictions_of(frames, predictions, vocabulary) -%}
    {%- set rows = labelcert._predictions_of(frames, predictions) -%}
    {%- if not frames -%}
        {{ return(rows) }}
    {%- endif -%}
    {%- set frame_key = ['cast(frame_id as ' ~ labelcert._type('string') ~ ')'] if frames | length > 1 else [] -%}
    {%- set repeats -%}
        select count(*) as row_count
        from ({{ rows }}) as predictions
        having count(*) > count(distinct {{ labelcert._quick_hash(['item_id'] + frame_key) }})
    {%- endset -%}
    {%- if not labelcert._rows(repeats) -%}
        {{ return(rows) }}
    {%- endif -%}

    {%- set conflicts -%}
        select
            case when min(predictions.label) = max(predictions.label) then 'two confidences' else 'two labels' end
                as problem,
            min(predictions.source) as source,
            predictions.item_id,
            min(predictions.label) as one,
            max(predictions.label) as other
        from ({{ rows }}) as predictions
        left join {{ vocabulary }} as vocabulary
            on predictions.task = vocabulary.task and predictions.label = vocabulary.spelling
        group by predictions.frame_id, predictions.item_id
        having
            min(coalesce(vocabulary.label_key, '')) <> max(coalesce(vocabulary.label_key, ''))
            or min(predictions.confidence) <> max(predictions.confidence)
            or count(predictions.confidence) not in (0, count(*))
        limit 1
    {%- endset -%}
    {%- do labelcert._refuse_any(conflicts) -%}

    select frame_id, salt, task, period, source, item_id, min(label) as label, min(confidence) as confidence
    from ({{ rows }}) as predictions
    group by frame_id, salt, task, period, source, item_id
{%- endmacro %}
